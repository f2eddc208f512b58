"""Results and competitions made straight in the database, and boards read off their pages."""

import re
from datetime import timedelta
from html import unescape

from django.test import Client
from django.utils import timezone

from games.engine.catalogue import GAMES
from games.models import Level, Round
from games.rounds.entry import to_ms
from leaderboards.competitions import entries, races
from leaderboards.competitions.models import Competition
from leaderboards.rankings import updating
from tests.browser.support import BOARDS
from tests.support.rounds import blocks_round, marbles_round, new_player, play, state_of

BOTH_ON = {"THREEFALL_RANKINGS": "on", "THREEFALL_COMPETITIONS": "on"}


def listed(name):
    updating.join(player := new_player(name))
    return player


def solution(level=1):
    return Level.objects.get(number=level).current.solution


def clear(player, level=1, undos=0, at_ms=None):
    """The result of a full clear."""
    round, moves = marbles_round(player, level), solution(level)
    play(round, *[moves[0], "undo"] * undos, *moves, at_ms=at_ms)
    return round.results.get()


def give_up(player, level=1, after=1):
    """The result of a round that is ended early, `after` so many moves of the solution."""
    round = marbles_round(player, level)
    play(round, *solution(level)[:after], "end")
    return round.results.get()


def blocks_result(player, score, colours=5):
    """Only the counters are made up."""
    round = blocks_round(player, colours)
    round.log.update(score=score, moves=1)
    play(round, "end")
    return round.results.get()


def any_move(round):
    return state_of(round)["legal"][0]


def names(response):
    """The players in a page's tables, from the top."""
    assert response.status_code == 200
    found = re.findall(r'<th scope="row">\s*<bdi[^>]*>([^<]+)</bdi>', response.text)
    return [unescape(name) for name in found]


def competition(game="marbles", starts_in=-60, ends_in=600, **fields):
    """Times are in seconds from now. Marbles is on the layout of level 1, whose clear is known."""
    now = timezone.now()
    fields = {
        "title": "Spring Cup",
        "setup": "5" if game == "blocks" else Level.objects.get(number=1).current.layout,
        "starts_at": now + timedelta(seconds=starts_in),
        "ends_at": now + timedelta(seconds=ends_in),
    } | fields
    return Competition.objects.create(game=GAMES[game], **fields)


def move_deadline(competition, seconds):
    """As if it had been set so from the start. Returns it in milliseconds."""
    competition.ends_at = timezone.now().replace(microsecond=0) + timedelta(seconds=seconds)
    competition.save(update_fields=["ends_at"])
    for entrant in competition.entrants.all():
        entrant.player.rounds.filter(attempt__entrant=entrant).update(deadline=competition.ends_at)
    return to_ms(competition.ends_at)


def press(page, name):
    page.get_by_role("button", name=name).click()


def board_on(page):
    page.wait_for_url(re.compile(r"/rounds/\d+/$"))
    round = Round.objects.get(pk=page.url.split("/")[-2])
    return BOARDS[round.game_name](page, round).ready()


def rows(page):
    return page.locator("#standings tbody tr")


def begin(race):
    """Starts it, and skips the countdown."""
    races.start(race, race.host)
    Competition.objects.filter(pk=race.pk).update(starts_at=timezone.now())
    race.refresh_from_db()


def new_race(host, game=GAMES["blocks"], minutes=3, **plan):
    """Marbles is on the layout of level 1."""
    race = races.create(host, races.Plan(game, minutes, **plan))
    if game.name == "marbles":
        race.setup = Level.objects.get(number=1).current.layout
        race.save(update_fields=["setup"])
    return race


def under_way(game, *players, **plan):
    """A race past its countdown, and each player's round."""
    begin(race := new_race(players[0], game, **plan))
    return race, *(entries.attempt(race, player, 1) for player in players)


def join(race, nickname, client=None):
    """Gives the browser of a guest who has sent the race's code, with the `answer`."""
    client = client or Client()
    client.answer = client.post("/join/", {"code": race.series.code, "nickname": nickname})
    return client
