import os
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from accounts.models import Player
from leaderboards.competitions import entries, hosting
from tests.browser.support import PHONE, violations
from tests.leaderboards.support import begin, board_on, new_race, press, rows
from tests.support.clients import Visitor, new_name
from tests.support.rounds import begun, play

WALL = {"viewport": {"width": 1280, "height": 720}}
NAMES = [
    "Ada ",
    "Maximiliane Okoro ",
    "Wolfeschlegelsteinhausenbergerdorff-Montgomery Kent ",
]
ILLEGIBLE = """() => [...document.querySelectorAll("#standings bdi")].filter((name) => {
  const [box, row] = [name, name.closest("tr")].map((each) => each.getBoundingClientRect());
  const size = parseFloat(getComputedStyle(name).fontSize);
  const isCut = name.scrollHeight > name.clientHeight + size / 2 || box.height > row.height;
  return isCut || size < 16 || box.bottom > innerHeight || box.right > innerWidth;
}).map((name) => name.textContent)"""


def keep(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/race-{name}.png", animations="disabled")


def test_a_projector_fits_a_class_and_follows_the_rematch(arena, signed_in):
    host, page = signed_in(**WALL)
    race = new_race(host, minutes=20, stays_out=True)
    page.goto(f"{race.url}projector/?all")
    press(page, "Start the race")
    expect(page.get_by_role("status").get_by_text("Nobody has joined")).to_be_visible()
    pupils = Player.objects.bulk_create(
        Player(username=f"{NAMES[n % 3]}{new_name()[-8:]}") for n in range(35)
    )
    for pupil in pupils:
        entries.enter(race, pupil)
    expect(rows(page)).to_have_count(35)
    expect(page.get_by_role("status").get_by_text("Nobody has joined")).to_have_count(0)
    keep(page, "projector-lobby")
    expect(page.get_by_role("button", name="Start the race")).to_be_in_viewport(ratio=1)

    press(page, "Start the race")
    expect(page.get_by_text("Starts in")).to_be_visible()
    begin(race)
    for number, pupil in enumerate(pupils):
        (round := begun(entries.attempt(race, pupil, 1))).log.update(score=number * 730)
        if number % 4 == 0:
            play(round, "end")
    expect(rows(page).first).to_contain_text("24,820")
    keep(page, "projector")

    assert page.evaluate(ILLEGIBLE) == []
    assert page.evaluate("document.documentElement.scrollHeight") == 720
    expect(page.get_by_role("img", name="QR code")).to_be_in_viewport(ratio=1)
    assert violations(page) == []
    phone = Visitor(arena.servers[1].url).sign_in(host.username)
    phone.post(f"{race.url}cancel/", {})
    expect(page.get_by_text("Cancelled")).to_be_visible()
    rematch = phone.post(f"{race.url}rematch/", {}).headers["Location"]
    page.wait_for_url(f"**{rematch}projector/?all")


def test_racers_see_their_place_and_learn_of_all_that_the_host_does(signed_in):
    (host, desk), (racer, phone) = signed_in(), signed_in(1, **PHONE)
    pest, pests = signed_in(**PHONE)
    race = new_race(host, minutes=20, stays_out=True)
    for player in (racer, pest):
        entries.enter(race, player)
    desk.goto(race.url)
    keep(desk, "lobby")
    begin(race)
    for player, page in ((racer, phone), (pest, pests)):
        page.goto(entries.attempt(race, player, 1).get_absolute_url())
    board, pests_board = board_on(phone), board_on(pests)
    before = phone.locator("#board").bounding_box()
    board.play(board.any_move())
    expect(phone.locator("#track .rank")).to_have_text(["1", "–"])
    assert phone.locator("#board").bounding_box() == before
    keep(phone, "phone")

    press(desk, "Remove an entrant")
    desk.get_by_label("Entrant", exact=True).select_option(label=pest.username)
    keep(desk, "removing")
    press(desk, "Remove from the race")
    expect(pests_board.dialog("Result").get_by_text("has removed you")).to_be_visible()
    expect(phone.locator("#track bdi")).to_have_text([racer.username])
    expect(pests.get_by_text("Time is up")).to_have_count(0)
    keep(pests, "removed")

    press(desk, "Cancel the race")
    press(desk, "Yes, cancel the race")
    expect(board.dialog("Result").get_by_text("has cancelled this race")).to_be_visible()
    pests.goto(race.url)
    press(desk, "Offer a rematch")
    invitation = board.dialog("Result").get_by_role("button", name="Join the rematch")
    expect(invitation).to_be_visible()
    keep(phone, "rematch")
    phone.keyboard.press("Escape")
    assert phone.locator("#board").bounding_box() == before
    keep(phone, "rematch-closed")
    press(phone, "Join the rematch")
    expect(rows(desk)).to_contain_text([racer.username])
    expect(pests.get_by_role("button", name="Join the rematch")).to_be_hidden()
    desk.set_viewport_size(PHONE["viewport"])
    keep(desk, "lobby-phone")


def test_a_locked_room_offers_joining_only_to_those_whom_it_takes(arena, signed_in, new_page):
    (host, desk), (racer, regular) = signed_in(), signed_in(1)
    stranger = new_page(base_url=arena.servers[1].url, **PHONE)
    entries.enter(first := new_race(host), racer)
    hosting.cancel(first, host)
    race = hosting.rematch(first, host)
    for page in (desk, regular, stranger):
        page.goto(race.url)
    stranger.get_by_label("Your nickname").fill("Bo")

    press(desk, "Lock the room")

    for page in (regular, stranger):
        expect(page.get_by_text("The room is locked")).to_be_visible()
    expect(stranger.get_by_role("button", name="Join the race")).to_be_hidden()
    expect(stranger.get_by_role("link", name="Or sign in")).to_be_hidden()
    keep(stranger, "locked")
    press(regular, "Join the race")
    expect(regular.get_by_text("You are in")).to_be_visible()

    press(desk, "Unlock the room")
    press(stranger, "Join the race")
    expect(rows(desk)).to_contain_text([host.username, racer.username, "Bo"])


def test_a_page_opened_after_the_end_learns_of_the_one_rematch_of_many_clicks(arena, signed_in):
    (host, _), (racer, page) = signed_in(), signed_in(1)
    race = new_race(host)
    entries.enter(race, racer)
    hosting.cancel(race, host)
    page.goto(race.url)
    expect(page.get_by_text("If the host offers a rematch")).to_be_visible()
    devices = [Visitor(server.url).sign_in(host.username) for server in arena.servers * 2]

    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda device: device.post(f"{race.url}rematch/", {}), devices))

    assert (len({answer.headers["Location"] for answer in answers}), host.races.count()) == (1, 2)
    press(page, "Join the rematch")
    expect(rows(page)).to_contain_text([host.username, racer.username])
