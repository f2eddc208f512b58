"""The site in Safari's engine and in Firefox, as a person uses it and as it is really painted."""

import pytest

from accounts.models import Player
from games.blocks.game import GAME as BLOCKS
from games.engine.catalogue import GAMES
from games.models import Challenge, Level, Round
from games.rounds import log
from games.rounds.referee import Referee
from games.starts import runs
from leaderboards.competitions import races
from tests.browser.support import WAYS
from tests.browser.wire import Wire
from tests.leaderboards.support import new_race, solution
from tests.other_browsers import drivers, pixels
from tests.support import fonts
from tests.support.clients import PASSWORD, new_name
from tests.support.lessons import steps_of
from tests.support.positions import LAYOUT
from tests.support.rounds import blocks_round, new_player, state_of
from tests.support.services import wait_until
from tests.sweeps.pages import LAYOUT_FAULTS

pytestmark = pytest.mark.browser


ENGINES = {
    "webkit": (drivers.webkit, fonts.WIDE),
    "webkit-roboto": (drivers.webkit, fonts.ANDROID),
    "firefox": (drivers.firefox, fonts.WIDE),
}


@pytest.fixture(scope="module", params=ENGINES)
def engine(request, program, font, tmp_path_factory):
    browser, family = ENGINES[request.param]
    with browser(program, tmp_path_factory.mktemp("engine"), font(family)) as driver:
        assert driver.run(fonts.IS_THE_SYSTEM_FONT, family)
        yield driver


@pytest.fixture
def player(engine, site):
    """Signs up in the browser, having played as a guest."""
    engine.resize(drivers.WIDTH, drivers.HEIGHT)
    engine.visit(site.url)
    look(engine, "home")
    engine.click("[name=start][value=marbles-1]")
    ready(engine)
    engine.visit(f"{site.url}/accounts/signup/")
    engine.type("#id_username", name := new_name())
    engine.type("#id_password1", PASSWORD)
    look(engine, "sign-up")
    engine.click("main [type=submit]")
    engine.says("main", f"Signed in as {name}")
    Player.objects.named(name).update(preferences={"speed": "fast"})
    yield Player.objects.named(name).get()
    engine.visit(f"{site.url}/accounts/logout/")
    engine.click("main [type=submit]")
    engine.says("main", "signed out")


def look(engine, name):
    engine.is_still()
    picture = engine.screenshot(name)
    assert engine.run(LAYOUT_FAULTS) == [], name
    return picture


def ready(engine):
    engine.until("document.querySelector('#stage[data-ready]') !== null")


def rests_at(engine, version):
    engine.until(f"!!document.querySelector('[data-version=\"{version}\"][aria-busy=false]')")


def is_painted(engine, state, name):
    read = pixels.marbles_in if "board" in state else pixels.blocks_in
    engine.until("!document.querySelector('.bursting, .arena-effects > *')")
    engine.mouse([(3, 3)])  # No lane is aimed at.
    # The last frame of an animation may still be on its way to the screen.
    shots = (read(engine, look(engine, name)) for _ in range(10))
    assert pixels.expected(state) in shots, read(engine, engine.screenshot(name))


def make(engine, move):
    place, way = move.split("-")
    if way.isdigit():
        return engine.mouse([engine.centre(f"[data-lane={move}]")])
    if way == "rainbow":
        engine.click("[data-rainbow]:not(.spent)")
        return engine.click(f"[data-cell={place}]")
    (x, y), (dx, dy) = engine.centre(f"[data-cell={place}]"), WAYS[way]
    return engine.mouse([(x + dx * step, y + dy * step) for step in (0, 20, 45)])


def play_through_a_cascade(engine, url, round, moves):
    engine.visit(url + round.get_absolute_url())
    ready(engine)
    is_painted(engine, state_of(round), f"{round.game_name} start")
    for version, move in enumerate(moves, 1):
        make(engine, move(round) if callable(move) else move)
        rests_at(engine, version)
        if log.head(round).score:
            break
    assert log.head(round).score
    is_painted(engine, state_of(round), f"{round.game_name} after a cascade")


def best_shot(round):
    position = Referee.of(round).position(log.head(round))
    return max(state_of(round)["legal"], key=lambda move: BLOCKS.engine.play(position, move).points)


@pytest.mark.parametrize("game", ["marbles", "blocks"])
def test_a_round_is_played_through_a_lost_link_to_its_result_and_replayed(
    engine, site, player, game
):
    if game == "marbles":
        round, moves = player.rounds.get(), solution()
    else:
        round, moves = blocks_round(player, seed="engines"), [best_shot] * 30
    with Wire(site.url) as wire:
        play_through_a_cascade(engine, wire.url, round, moves)
        version, scored = log.head(round).version, state_of(round)

        wire.cut()
        engine.says("#connection", "Connection lost")
        engine.click("#undo")
        look(engine, f"{game} cut off")
        dialled, tried = len(wire.websockets), len(wire.requests)
        wait_until(lambda: len(wire.requests) > tried + 1)
        # Failed handshakes would make Firefox wait, so only plain requests try the link.
        assert len(wire.websockets) == dialled
        wire.mend()
        rests_at(engine, version + 1)
        is_painted(engine, state_of(round), f"{game} after an undo")

        engine.click("[data-opens=help]")
        engine.says("#help", "one-minute lesson")
        look(engine, f"{game} help")
        engine.mouse([(2, 300)])  # A tap outside closes it.
        engine.click("[data-opens=settings]")
        engine.box("#settings [name=theme]")
        look(engine, f"{game} settings")
        offers = "return document.querySelector('[name=haptics]').checkVisibility()"
        assert engine.run(offers) == engine.run("return 'vibrate' in navigator")
        engine.mouse([(2, 300)])
        engine.click("[data-opens=menu]")
        engine.click("#end-round")
        engine.click("#confirm [value=yes]")
        engine.box("#play-on")
        look(engine, f"{game} result")

        engine.click("#result a[href$='/replay/']")
        engine.until("!!document.querySelector('#stage[data-ready] #transport')")
        engine.click("#last")
        rests_at(engine, version + 2)
        for earlier in (version + 1, version):
            engine.click("#back")
            rests_at(engine, earlier)
        is_painted(engine, scored, f"{game} replay")
    engine.visit(f"{site.url}/history/")
    look(engine, f"{game} history")


@pytest.mark.parametrize("game", ["marbles", "blocks"])
def test_a_lesson_is_solved(engine, site, game):
    engine.resize(drivers.WIDTH, drivers.HEIGHT)
    engine.visit(f"{site.url}/learn/{game}/")
    ready(engine)
    engine.click("[data-opens=preferences]")
    engine.click("[name=speed][value=instant]")
    look(engine, f"{game} preferences")
    engine.click("#preferences [aria-label=Close]")
    look(engine, f"{game} lesson")

    for number, step in enumerate(steps_of(game)):
        if number:
            engine.click("#continue")
        engine.is_still()
        make(engine, step.move)
        engine.until("!!document.querySelector('.lesson-step[data-current][data-solved]')")

    assert engine.box("#begin button")["width"] > 100


def test_a_level_is_typed_painted_and_saved_in_the_editor(engine, site, player):
    Player.objects.filter(pk=player.pk).update(is_staff=True, is_superuser=True)
    engine.resize(1400, 1050)
    engine.visit(f"{site.url}/admin/games/level/add/")
    engine.type("#id_title", title := new_name())
    engine.run("document.querySelector('#id_layout').value = ''")
    engine.type("#id_layout", LAYOUT)
    engine.says("#faults", "obeys the rules")
    engine.click("[name=tool][value=Y]")
    engine.click("[data-cell=a1]")
    engine.until("document.querySelector('#id_layout').value.startsWith('Y')")

    engine.box("#canvas")
    shots = (pixels.marbles_in(engine, engine.screenshot("editor")) for _ in range(10))
    assert "Y" + LAYOUT[1:].replace("/", "") in shots
    engine.click("[name=_continue]")
    engine.says(".messagelist", "Saved")
    level = Level.objects.get(title=title)
    assert level.draft == "Y" + LAYOUT[1:]
    level.delete()


def test_a_guest_joins_a_puzzle_race_by_its_code_and_sees_the_podium(engine, new_site):
    url = new_site(THREEFALL_COMPETITIONS="on").serve().url
    race = new_race(host := new_player(), GAMES["marbles"], format="puzzles")
    engine.resize(drivers.WIDTH, drivers.HEIGHT)
    engine.visit(f"{url}/join/")
    engine.type("#id_code", race.series.code.lower())
    engine.type("#id_nickname", "Ada")
    engine.click("main .primary")
    engine.says("main", "You are in")
    engine.until("document.readyState === 'complete'")
    look(engine, "lobby")

    races.start(race, host)
    ready(engine)
    first = Round.objects.get(player__is_guest=True)
    make(engine, first.solution[0])
    engine.says("[data-counter=solved]", "1")
    engine.says("#track .own .figure", "1")
    rests_at(engine, 0)
    is_painted(engine, state_of(first.run.rounds.last()), "puzzle race")

    runs.end(host.runs.get())
    engine.click("[data-opens=menu]")
    engine.click("#menu [data-question] button")
    engine.click("#confirm [value=yes]")
    engine.says("#outcome", "You win!")
    engine.until("document.readyState === 'complete'")
    look(engine, "podium")
    engine.visit(url)
    look(engine, "today")


def test_a_board_is_painted_published_and_shared_as_a_challenge(engine, site, player):
    engine.visit(f"{site.url}/boards/marbles/new/")
    engine.says("#editor", "Choose a colour")
    for colour, cells in (("R", "d2 c3 e3"), ("G", "d3 c4 e4")):
        engine.click(f"[name=tool][value={colour}]")
        for cell in cells.split():
            engine.click(f"[data-cell={cell}]")
    engine.says("#faults", "No faults")
    look(engine, "editor")
    engine.visit(f"{site.url}/boards/marbles/new/")
    engine.says("#faults", "No faults")
    engine.type("#title", "House")
    engine.click("#publish")
    engine.says("main", "Your board is published")
    engine.click("[name=start]")
    ready(engine)
    make(engine, "d2-down")
    engine.click("#result [name=challenge]")
    engine.says("#share", "Send the link")
    look(engine, "share")

    engine.visit(site.url + Challenge.objects.get(result__player=player).get_absolute_url())
    engine.says("h1", "cleared in 1 move")
    look(engine, "challenge")
