"""The real site in a pseudo-language, where any English that is left went past the catalogue."""

import os
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.models import Level
from tests.browser.support import BOARDS
from tests.browser.wire import Wire
from tests.support.clients import PASSWORD, Visitor
from tests.support.lessons import steps_of
from tests.support.rounds import blocks_round, marbles_round, new_player
from tests.sweeps import pages
from tests.sweeps.survey import Route
from tests.words import pseudo
from tests.words.markup import texts_in
from tests.words.reader import bare_words

pytestmark = pytest.mark.once
TWO_MOVES_LEFT = "RR..R../......./......./......./......./......./......."
NOT_SENTENCES = ("django_admin_log", "django_session", "threefall_cache", "accounts_device")
"""Tables whose words Django puts there, or that hold a message only until it is shown."""


def assert_none(faults):
    assert not faults, "Words that went past the catalogue:\n" + "\n".join(faults)


def finish(page):
    """Answers come in order, so all that the page has told has been read after this."""
    page.evaluate("overheard('', [])")


def visit(page, path):
    pages.load(page, path)
    for number, _ in enumerate(pages.dialogs(page)):
        pages.open_dialog(page, number)
        page.keyboard.press("Escape")
    finish(page)
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"pseudo {path.replace('/', '_')[:90]}.png"))


def use(page, aid):
    warns = page.locator(f"[data-warn-before={aid}]").count()
    page.locator(f"#{aid}").press("Enter")
    if warns:
        page.locator("#confirm[open] [value=yes]").press("Enter")


def stored_translations(site):
    with closing(sqlite3.connect(site.database)) as database:
        rows = [row for row in database.iterdump() if re.search(f"[{pseudo.LETTERS}]{{3}}", row)]
    return [row[:200] for row in rows if row.split('"')[1] not in NOT_SENTENCES]


@pytest.fixture
def signed_in(full_site, new_page, reader):
    """Gives a new player, and a page of theirs that the reader follows."""

    def make(url=None, **fields):
        player = new_player(preferences={"speed": "instant"}, **fields)
        page = reader.follow(new_page(base_url=url or full_site.url))
        page.context.add_cookies(Visitor(full_site.url).sign_in(player.username).browser_cookies)
        return player, page

    return make


def test_every_page_and_fragment(full_site, world, cookies_of, reader, own_words):
    seen, routes = set(), [*world.routes(), Route("/no/such/page/", {})]
    for who in ("owner", "admin", "guest", "visitor"):
        visitor = Visitor(full_site.url)
        for cookie in cookies_of(who):
            visitor.http.cookies.set(cookie["name"], cookie["value"], domain="127.0.0.1")
        for route in routes:
            # Others see much what the owner does, so one page of each kind is enough for them.
            kind = (who, route.path if who in ("owner", "admin") else route.template)
            if kind in seen or route.path.startswith("/admin/") != (who == "admin"):
                continue
            seen.add(kind)
            answer = visitor.get(route.path)
            if "html" in answer.headers["Content-Type"]:
                reader.read_html(route.path, answer.text)
    manifest = visitor.get("/manifest.webmanifest").json()
    reader.read("the manifest", f"{manifest['name']} {manifest.get('description', '')}")

    assert len(seen) > 200
    assert not reader.missed("Skip to the content", "Recent actions")
    assert_none(reader.faults(own_words()))
    assert not stored_translations(full_site)


def test_what_scripts_write_on_pages_and_in_dialogs(
    full_site, world, cookies_of, new_page, reader, own_words
):
    page = reader.follow(new_page(base_url=full_site.url, reduced_motion="reduce"))
    page.context.add_cookies(cookies_of("owner"))
    seen = set()
    for route in world.players_pages():
        answer = page.request.get(route.path)
        scripts = frozenset(re.findall(r'"/static/(\S+\.js)"', answer.text()))
        # A competition's page is written by its phase.
        kind = (scripts, *re.findall(r'"phase": "(\w+)"', answer.text()))
        if pages.is_a_page(answer) and kind not in seen:
            seen.add(kind)
            visit(page, route.path)

    assert not reader.missed("entrant", "Next block", "Away")
    assert_none(reader.faults(own_words()))


def test_playing_and_learning_both_games(full_site, signed_in, reader, own_words):
    with Wire(full_site.url) as wire:
        player, page = signed_in(wire.url)
        rounds = {
            "marbles": marbles_round(player, board=TWO_MOVES_LEFT),
            "blocks": blocks_round(player, seed="0"),
        }
        for game, round in rounds.items():
            pages.load(page, round.get_absolute_url())
            board = BOARDS[game](page, round)
            page.keyboard.press("z")
            expect(board.note).to_have_text(pseudo.disguised("There is no move to take back."))
            page.keyboard.press("ArrowUp")
            use(page, "hint")
            expect(page.locator("#hint.nudged")).to_be_visible()
            use(page, "hint")
            expect(page.locator("[data-hint], [data-hinted]").first).to_be_attached()
            board.play("e1-left" if game == "marbles" else board.any_move())
            use(page, "undo")
            board.shows(2)

            wire.cut()
            expect(board.notice).not_to_be_empty()
            wire.mend()
            expect(board.notice).to_be_empty()

            if game == "marbles":
                board.cell("e1").click()
                board.play("e1-left", "d1-left")
            else:
                page.locator("[data-opens=menu]").press("Enter")
                page.locator("#end-round").press("Enter")
                page.locator("#confirm [value=yes]").press("Enter")
            expect(page.locator("#result[open] #result-body")).not_to_be_empty()
            finish(page)

            pages.load(page, f"{round.get_absolute_url()}replay/")
            for version in range(1, board.stored_version + 1):
                page.locator("#forward").press("Enter")
                expect(board.element).to_have_attribute("data-version", str(version))
            finish(page)

        for game in GAMES:
            pages.load(page, f"/learn/{game}/")
            BOARDS[game](page, None).press(steps_of(game)[0].move)
            expect(page.locator("#continue")).to_be_visible()
            reader.read("a lesson", page.request.get(f"/learn/{game}/0/?move=x").json()["refusal"])
            finish(page)

    assert not reader.missed("Connection lost.", "Popped", "Fired", "The marked move")
    assert not reader.missed("30 points.³", "3 of 3 cleared.²")
    assert_none(reader.faults(own_words()))
    assert not stored_translations(full_site)


def test_hints_and_refusals_on_the_socket(full_site, reader):
    visitor = Visitor(full_site.url)
    walls = ("top", "bottom", "left", "right")
    lanes = [f"{wall}-{number}" for wall in walls for number in range(1, 11)]
    for game, moves in (("marbles", ["a1-up"]), ("blocks", lanes)):
        with visitor.connect(visitor.start(game)) as socket:
            forbidden = next(move for move in moves if move not in socket.state["legal"])
            frames = [socket.hint(nudge=True), socket.hint()]
            frames += map(socket.move, [forbidden, "undo", "redo", "resume"])
            socket.play(legal := socket.state["legal"][0])
            frames.append(socket.move(legal, version=0))
            socket.play("end")
            frames += [socket.move(legal), socket.hint()]
        for frame in frames:
            reader.read(f"{game}, {frame.get('code', 'a hint')}", frame["message"])

    assert_none(reader.faults())


def test_the_level_editor(full_site, signed_in, reader, own_words):
    _, page = signed_in(is_staff=True, is_superuser=True)
    page.goto(f"/admin/games/level/{Level.objects.get(number=1).pk}/change/")
    expect(page.locator("#faults li")).to_have_count(1)
    page.locator("#check").click()
    page.locator("#replay button").click()
    page.locator("#replay input").press("End")
    for layout in ("ЖЖЖ", "RGB", "\n".join(["RRRRRRR"] * 7)):
        with page.expect_response(re.compile("inspect")) as answer:
            page.locator("#id_layout").fill(layout)
        expect(page.locator("#faults")).to_contain_text(answer.value.json()["faults"][0]["message"])
    finish(page)

    assert not reader.missed("obeys the rules", "Pause", "Cleared", ", gap")
    assert_none(reader.faults(own_words()))


def test_forms_and_mail(full_site, new_page, mailbox, reader, own_words):
    page = reader.follow(new_page(base_url=full_site.url))

    def send(path, **fields):
        page.goto(path)
        for name, value in fields.items():
            (field := page.locator(f"main [name={name}]:visible")).fill(value)
        finish(page)
        with page.expect_navigation():
            field.press("Enter")
        finish(page)

    send("/accounts/login/", login="Ήρα", password=PASSWORD)
    send("/accounts/signup/", username="Ήρα?", password1="123")
    send("/accounts/signup/", username="Ήρα", password1=PASSWORD)
    send("/accounts/email/", email="hera@example.org")
    page.goto(urlsplit(mailbox.link()).path)
    with page.expect_navigation():
        page.locator("main form button").click()
    finish(page)
    page.context.clear_cookies()
    send("/accounts/password/reset/", email="hera@example.org")
    visit(page, urlsplit(mailbox.link()).path)
    for mail in mailbox:
        reader.read("a mail's subject", mail["Subject"])
        reader.read("a mail", mail.get_content().replace(urlsplit(full_site.url).netloc, "0"))

    assert (len(mailbox), Player.objects.count()) == (2, 1)
    assert_none(reader.faults(own_words()))


def test_the_reader_finds_a_planted_word_wherever_it_is(new_page, reader):
    page = reader.follow(new_page())
    html = f"""<meta charset="utf-8"><title>Tab</title>
        <p title="Tip">{pseudo.disguised("Score")} on b2, Threefall</p>
        <img alt="Picture"><input placeholder="Name"><template><b>Later</b></template>
        <code translate="no">b2-right</code>"""
    page.route("**/*", lambda route: route.fulfill(body=html, content_type="text/html"))
    page.goto("http://127.0.0.1/planted")
    page.evaluate("document.body.ariaLabel = 'Spoken'")
    page.evaluate("document.body.appendChild(new Text('Fleeting')).remove()")
    finish(page)

    assert [fault.partition(" in “")[0] for fault in reader.faults()] == [
        "/planted (title): Tab",
        "/planted (title): Tip",
        "/planted (p): on",
        "/planted (alt): Picture",
        "/planted (placeholder): Name",
        "/planted (b): Later",
        "/planted (aria-label): Spoken",
        "/planted (text): Fleeting",
    ]
    assert [word for _, text in texts_in(html) for word in bare_words(text)] == [
        "Tab",
        "Tip",
        "on",
        "Picture",
        "Name",
        "Later",
    ]
    assert bare_words("Ada wins", own=["Ada"]) == ["wins"]
