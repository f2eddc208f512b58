"""Links that carry a result."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.data.deletion import delete_player
from accounts.data.other_apps import tables_of
from games.marbles.levels import publishing
from games.marbles.levels.first_steps import STEPS
from games.marbles.levels.proof import prove
from games.marbles.levels.shipped import install
from games.models import Challenge, Level, Purpose, Round
from games.rounds import log, sharing
from games.starts.opening import Terms
from tests.games.starts.test_made import change, publish, signed_in
from tests.support.positions import LAYOUT
from tests.support.rounds import begun, blocks_round, marbles_round, play, state_of
from tests.support.starts import start

pytestmark = pytest.mark.django_db
HOUSE, SHORT, LONG = 9002, ["d2-down"], ["c3-left", "b3-right", "d2-down"]


@pytest.fixture(autouse=True)
def _first_steps(db):
    install()


@pytest.fixture
def competitions(settings):
    settings.COMPETITIONS = True


def share(round, **fields):
    fields = {"challenge": "make", "version": log.head(round).version} | fields
    return signed_in(round.player).post(f"/rounds/{round.pk}/share/", fields)


def challenge_of(round, *moves):
    """Its URL."""
    play(round, *moves)
    share(round)
    return Challenge.objects.filter(result__round=round).last().get_absolute_url()


def take_up(client, link, *moves):
    round = Round.objects.get(pk=client.post(f"{link}play/").url.split("/")[-2])
    play(round, *moves)
    return round


def result_of(client, round):
    return client.get(f"/rounds/{round.pk}/result/").text


def send_back(client, link, round):
    return client.post(f"{link}answer/", {"result": round.results.last().pk})


def test_the_page_and_its_preview_say_what_was_done_and_name_nobody_unasked(client, owner):
    link = challenge_of(round := marbles_round(owner, HOUSE), "c3-left", "undo", *LONG)
    page = client.get(link)

    assert 'og:title" content="A challenge: cleared in 3 moves"' in page.text
    assert "Little House”: can you do better? Undos: 1." in page.text
    assert "owner" not in page.text
    assert client.get(f"{link}picture.png")["Content-Type"] == "image/png"

    share(round, challenge="name", token=link.split("/")[-2], shows_name="on")
    assert "<h1>A challenge from owner: cleared in 3 moves</h1>" in client.get(link).text


def test_sharing_twice_gives_one_link_which_later_play_does_not_change(client, owner):
    link = challenge_of(round := marbles_round(owner, HOUSE), *LONG)
    assert link in share(round).text

    better = challenge_of(round, *["undo"] * 3, *SHORT)
    take_up(client, link, *SHORT)

    assert "cleared in 3 moves" in client.get(link).text
    assert "cleared in 1 move" in client.get(better).text
    turns = client.get(f"{link}replay/0/").json()["turns"]
    assert [turn["move"] for turn in turns] == ["start", *LONG]
    assert client.get(f"{link}replay/1/").status_code == 404


@pytest.mark.parametrize(
    ("own", "verdict"),
    [
        (SHORT, "You win the challenge!"),
        (LONG, "The challenge is a draw."),
        (["c3-left", "end"], "The challenger is ahead."),
        (["a1-rainbow", "d2-down"], "The challenger is ahead."),
    ],
)
def test_a_finish_shows_both_results_and_unlocks_the_replay(client, owner, own, verdict):
    link = challenge_of(marbles_round(owner, HOUSE), *LONG)
    take_up(client, link, "end")
    assert {client.get(f"{link}replay/{part}").status_code for part in ("", "0/")} == {403}

    round = take_up(client, link, *own)

    assert (round.purpose, round.revision.level.number) == (Purpose.PLAY, HOUSE)
    assert verdict in result_of(client, round)
    assert f'action="{link}play/"' in result_of(client, round)
    assert verdict in client.get(link).text
    assert "owner" not in (replay := client.get(f"{link}replay/")).text
    assert (replay.status_code, Client().get(f"{link}replay/").status_code) == (200, 403)


def test_blocks_has_the_same_deal_draws_and_number_of_shots_as_practice(client, owner):
    sent = blocks_round(owner)
    shots = [play(sent, state_of(sent)["legal"][0]).text for _ in range(5)]
    link = challenge_of(sent, "end")

    round = take_up(client, link, *shots)

    assert (round.purpose, round.move_limit, log.head(round).over) == (Purpose.PRACTICE, 5, True)
    assert log.head(round).position == log.head(sent).position
    assert "The challenge is a draw." in result_of(client, round)
    assert all(sent.seed not in page for page in (client.get(link).text, result_of(client, round)))


def test_a_watch_link_does_not_offer_a_deal_that_would_be_another(client, owner):
    for round, offers in ((blocks_round(owner), False), (marbles_round(owner), True)):
        sharing.turn_on(round)
        assert ("Try this board" in client.get(f"/watch/{round.watch_token}/").text) == offers


def test_a_level_that_has_changed_is_played_as_it_was(client, owner):
    link = challenge_of(sent := marbles_round(owner), *sent.solution)
    publishing.publish(Level.objects.get(number=1), prove(LAYOUT))

    round = take_up(client, link)

    assert (round.purpose, state_of(round)["board"]) == (Purpose.PRACTICE, sent.revision.layout)


def test_a_puzzle_can_be_a_challenge(client):
    sent = start(Client(), "blocks", puzzle="1")
    link = challenge_of(sent, *sent.solution)

    round = take_up(client, link, *sent.solution)

    assert "A challenge: solved" in client.get(link).text
    assert link in client.get(f"/rounds/{round.pk}/verdict/").json()["verdict"]


@pytest.mark.parametrize("end", ["revoke", "delete"])
def test_a_link_ends_with_its_revocation_or_its_sender_and_the_friends_round_stays(
    client, owner, end
):
    link = challenge_of(sent := marbles_round(owner, HOUSE), *LONG)
    round = take_up(client, link, *SHORT)
    client.post(f"/rounds/{sent.pk}/share/", {"challenge": "revoke", "token": link.split("/")[-2]})
    assert client.get(link).status_code == 200

    if end == "revoke":
        share(sent, challenge="revoke", token=link.split("/")[-2])
    else:
        delete_player(owner)

    assert "has been revoked" in client.get(link).text
    paths = ("picture.png", "replay/", "replay/0/")
    assert {client.get(link + path).status_code for path in paths} == {404}
    assert client.post(f"{link}play/").status_code == 404
    assert "Board cleared!" in (result := result_of(client, round))
    assert "challenger" not in result


def test_a_withdrawn_board_ends_its_challenges(client, owner):
    board = publish(maker := signed_in(owner), STEPS[1].layout)
    link = challenge_of(start(maker, start=str(board)), *LONG)

    change(maker, board, "withdraw")

    assert (client.get(link).status_code, client.post(f"{link}play/").status_code) == (404, 404)


@pytest.mark.parametrize(
    "terms",
    [
        Terms(Purpose.COMPETITION, deadline=timezone.now() + timedelta(days=1)),
        Terms(Purpose.TEST),
        Terms(Purpose.PRACTICE, origin_url="/rounds/1/review/"),
    ],
)
def test_a_running_competition_a_test_play_and_a_reviews_practice_make_no_link(owner, terms):
    play(round := marbles_round(owner, HOUSE, terms=terms), *SHORT)

    share(round)

    assert not Challenge.objects.exists()
    assert 'name="challenge"' not in result_of(signed_in(owner), round)


def test_todays_daily_keeps_its_replay_back_while_it_is_a_competition(client, settings):
    link = challenge_of(begun(start(Client(), "blocks", daily="today")), "end")
    play(round := begun(take_up(client, link)), "end")
    assert (round.on_its_day, client.get(f"{link}replay/0/").status_code) == (True, 200)

    settings.COMPETITIONS = True

    assert client.get(f"{link}replay/0/").status_code == 403


def test_without_competitions_nothing_goes_back(client, owner):
    round = take_up(client, link := challenge_of(marbles_round(owner, HOUSE), *LONG), *SHORT)

    assert send_back(client, link, round).status_code == 404
    assert "answer/" not in result_of(client, round)
    assert "Answers" not in signed_in(owner).get("/").text


@pytest.mark.usefixtures("competitions")
def test_the_sender_sees_only_what_is_sent_back_and_one_answer_for_each_friend(owner, stranger):
    link = challenge_of(marbles_round(owner, HOUSE), *LONG)
    sender, friend, guest = signed_in(owner), signed_in(stranger), Client()
    rounds = [take_up(friend, link, *line) for line in (LONG, SHORT)]
    guests = take_up(guest, link, "c3-left", "end")
    assert "Answers" not in sender.get("/").text
    assert send_back(guest, link, rounds[0]).status_code == 404

    for round in (*rounds, rounds[1]):
        send_back(friend, link, round)
    send_back(guest, link, guests)
    assert "You have sent back: cleared in 1 move." in result_of(friend, rounds[0])

    for page in (sender.get("/").text, sender.get(link).text):
        assert page.count("<bdi>stranger</bdi>:") == 1
        assert "<bdi>stranger</bdi>: cleared in 1 move" in page
        assert "<bdi>A guest</bdi>: 0 points, not cleared" in page
    assert "stranger" not in guest.get(link).text
    assert len([*tables_of(owner)["challenges"]]) == 1
    assert [row["sent_version"] for row in tables_of(stranger)["challenges_played"]] == [None, 1]
    delete_player(stranger)
    assert "cleared in 1 move" not in sender.get("/").text


def test_a_result_that_cannot_be_beaten_asks_to_be_matched(client, owner):
    best, other = (challenge_of(marbles_round(owner, HOUSE), *line) for line in (SHORT, LONG))

    assert "can you match that?" in (page := client.get(best).text)
    assert "That cannot be beaten." in page
    assert "clear it in fewer moves" in client.get(other).text
