import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from accounts.models import Player
from leaderboards.competitions import entries
from leaderboards.competitions.frames import TOP
from leaderboards.competitions.models import Competition
from tests.browser.support import PHONE, violations
from tests.browser.wire import Wire
from tests.leaderboards.support import (
    blocks_result,
    board_on,
    clear,
    competition,
    listed,
    move_deadline,
    new_race,
    press,
    rows,
)
from tests.support.clients import PASSWORD, Visitor, new_name
from tests.support.rounds import begun, blocks_round
from tests.support.services import wait_until


def end(board):
    board.open_menu().get_by_role("button", name=re.compile("^End")).click()
    board.question.get_by_role("button", name="End round").click()
    expect(board.dialog("Result")).to_be_visible()


def delete_account(arena, player):
    visitor = Visitor(arena.servers[1].url).sign_in(player.username)
    assert visitor.post("/accounts/delete/", {"password": PASSWORD}).status_code == 302


@pytest.mark.parametrize(
    ("game", "friends_process"),
    [("Marbles", 0), pytest.param("Blocks", 1, marks=pytest.mark.twice)],
    ids=["one process", "two processes"],
)
def test_two_players_race_to_final_standings(signed_in, game, friends_process):
    (host, hosts_page), (friend, friends_page) = signed_in(), signed_in(friends_process, **PHONE)
    hosts_page.goto("/competitions/")
    hosts_page.get_by_role("radio", name=game).check()
    press(hosts_page, "Make a race")
    press(hosts_page, "Copy")
    expect(hosts_page.get_by_text("Copied.")).to_be_visible()
    link = hosts_page.get_by_label("Invite friends").input_value()
    friends_page.goto(link[link.index("/competitions/") :])
    press(friends_page, "Join the race")
    expect(rows(hosts_page)).to_contain_text([host.username, friend.username])

    press(hosts_page, "Start the race")
    hosts, friends = board_on(hosts_page), board_on(friends_page)
    assert hosts.state == friends.state
    expect(hosts.button("Hint")).to_have_count(0)
    friends.play(friends.any_move())  # The same as the host's, so the earlier finish wins.
    end(friends)
    lane = hosts_page.locator("#track li").filter(has_text=friend.username)
    expect(lane).to_have_attribute("data-status", "finished")
    friends.dialog("Result").get_by_role("link", name="Back to the race").click()
    expect(friends_page.get_by_text("You have finished")).to_be_visible()
    hosts.play(hosts.any_move())
    end(hosts)
    hosts.dialog("Result").get_by_role("link", name="Back to the race").click()

    order = [friend, host]
    for player, page in ((host, hosts_page), (friend, friends_page)):
        expect(page.get_by_role("heading", name="Final standings")).to_be_visible()
        expect(rows(page)).to_contain_text([each.username for each in order])
        expect(page.locator("#standings .own")).to_contain_text(player.username)
        expect(page.locator("#outcome")).to_have_text(
            "You win!" if player == order[0] else f"{order[0].username} wins"
        )


def test_times_are_in_the_viewers_zone_and_live_names_stay_text(signed_in):
    _, page = signed_in(timezone_id="Asia/Tokyo", locale="en-GB")
    cup = competition(ends_at=datetime(2999, 6, 1, 20, 30, tzinfo=UTC))
    page.goto(cup.url)
    expect(page.locator("time").last).to_have_text(re.compile(r"2 Jun 2999.* 0?5:30"))

    entries.enter(cup, Player.objects.create(username=f"<b>{new_name()}</b>"))

    expect(rows(page)).to_contain_text(["<b>player-"])


@pytest.mark.twice
def test_a_player_is_warned_before_an_undo_and_is_listed_with_one_click(signed_in):
    player, page = signed_in(**PHONE)
    page.goto(blocks_round(player, colours=9).get_absolute_url())
    board = board_on(page)
    board.play(board.any_move())
    board.button("Undo").click()
    expect(board.question).to_contain_text("does not count for the rankings")
    board.button("Cancel").click()
    end(board)

    press(page, "List me in the rankings")
    page.get_by_role("link", name="See the rankings").click()

    expect(page.locator("tr.own")).to_contain_text(player.username)


def test_the_pages_fit_a_phone_and_meet_wcag_in_both_themes(signed_in):
    player, page = signed_in(**PHONE)
    cup = competition("blocks")
    for score in range(4):
        blocks_result(rival := listed(new_name() * 3), score * 40_000)
        entries.attempt(cup, rival, 1)
    race = new_race(player)
    paths = ["/rankings/marbles/2/", "/rankings/blocks/5/", "/competitions/"]

    for path in [*paths, cup.url, race.url]:
        page.goto(path)
        assert violations(page) == [], path
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360, path


def test_a_later_page_of_standings_ends_with_its_final_rows_and_no_new_winner(arena, signed_in):
    player, page = signed_in(**PHONE)
    cup = competition("blocks")
    rivals = Player.objects.bulk_create(Player(username=new_name()) for _ in range(TOP))
    rounds = [begun(entries.attempt(cup, each, 1)) for each in [*rivals, player]]
    page.goto(f"{cup.url}?page=2")
    expect(rows(page)).to_contain_text([player.username])

    rounds[-1].log.update(score=1000)
    move_deadline(cup, -60)

    expect(page.get_by_role("heading", name="Final standings")).to_be_visible()
    expect(rows(page).first).to_contain_text(rivals[-1].username)
    expect(page.locator("#outcome")).to_have_text("You win!")
    page.goto("about:blank")  # The page would load itself again as its sign-in ends.
    delete_account(arena, player)
    page.goto(cup.url)
    expect(page.locator("#standings .place").first).to_have_text("2")
    expect(page.locator("#outcome")).to_be_empty()


def test_a_lobby_outlives_its_host_and_a_countdown_outlives_the_link(arena, signed_in):
    (host, _), (friend, page) = signed_in(), signed_in(1, **PHONE)
    race = new_race(host)
    entries.enter(race, friend)
    with Wire(arena.servers[1].url) as wire:
        page.goto(wire.url + race.url)
        wait_until(lambda: wire.websockets)
        delete_account(arena, host)
        press(page, "Start the race")
        expect(page.get_by_text("Starts in")).to_be_visible()

        wire.cut()
        expect(page.get_by_text("On now · time left")).to_be_visible()
        expect(page.locator("#connection")).to_contain_text("Connection lost")
        wire.mend()

        board = board_on(page)
        board.play(board.any_move())


def test_news_of_a_form_does_not_drop_the_answer_to_it(arena, signed_in):
    (host, _), (friend, page) = signed_in(), signed_in(1)
    race = new_race(host)
    entries.enter(race, friend)
    with Wire(arena.servers[1].url) as wire:
        page.goto(wire.url + race.url)
        wait_until(lambda: wire.websockets)
        wire.post_seconds = 1.5

        press(page, "Leave the race")

        expect(page.get_by_role("button", name="Join the race")).to_be_visible()
        assert page.evaluate("performance.getEntriesByType('navigation')[0].type") == "navigate"


def test_a_phone_shows_every_counter_that_decides_and_names_in_one_piece(signed_in):
    _, page = signed_in(**PHONE)
    clear(listed(name := f"Wolfeschlegel{new_name()[-8:]}"), level=7, undos=3)

    page.goto("/rankings/marbles/7/")

    line = page.get_by_role("row").filter(has_text=name)
    expect(line.locator("[data-heading=Undos]")).to_be_visible()
    assert line.locator("bdi").evaluate("name => name.getClientRects().length") == 1
    assert page.locator(".picker").evaluate("chips => chips.scrollHeight <= chips.clientHeight + 2")


def test_an_open_page_gets_the_terms_that_staff_have_changed(signed_in):
    _, page = signed_in()
    page.goto((cup := competition(starts_in=300)).url)

    Competition.objects.filter(pk=cup.pk).update(game_name="blocks", setup="6", attempts=4)

    expect(page.locator(".terms")).to_contain_text(re.compile("6 colours.*4 attempts", re.S))
