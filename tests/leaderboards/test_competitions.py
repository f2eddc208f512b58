import json
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.data.deletion import delete_player
from accounts.models import Player
from games.marbles.levels.proof import prove
from games.models import Revision, Round
from leaderboards.competitions import dailies, entries
from leaderboards.competitions.models import Competition
from leaderboards.competitions.standings import standings
from leaderboards.competitions.views import pages
from plumbing.refusal import Refusal
from tests.leaderboards.support import any_move, competition, move_deadline, names, solution
from tests.support.rounds import begun, new_player, play, state_of


@pytest.fixture(autouse=True)
def _on(settings, db):
    settings.COMPETITIONS = True


def begin(cup, name, number=1):
    return entries.attempt(cup, Player.objects.named(name).first() or new_player(name), number)


def press(client, cup, button, **form):
    return client.post(f"{cup.url}{button}/", form, follow=True)


def test_everyone_gets_the_same_position_and_draws_without_hints_or_blocks_undo():
    cup = competition("blocks")
    rounds = [begin(cup, "ann"), begin(cup, "bob")]
    for round in rounds:
        for _ in range(3):
            play(round, any_move(round))

    assert state_of(rounds[0]) == state_of(rounds[1])
    assert (round.hints_allowed, round.undo_allowed, round.sealed) == (False, False, True)
    assert begin(competition("marbles"), "ann").undo_allowed


def test_nothing_is_revealed_or_begun_before_the_start(client, owner):
    cup = competition(starts_in=60)
    client.force_login(owner)

    pages = [client.get("/competitions/"), press(client, cup, "join"), press(client, cup, "play")]

    assert "has not started" in pages[-1].text
    assert names(pages[-1]) == ["owner"]
    assert not any(cup.setup[:15] in page.text or cup.seed in page.text for page in pages)
    assert not Round.objects.exists()


def test_entrants_are_signed_in(client):
    cup = competition()
    client.post("/rounds/", {"game": "blocks"})

    for button in ("play", "join"):
        assert client.post(f"{cup.url}{button}/").url.startswith("/accounts/login/")
    assert "Sign in to take part" in client.get(cup.url).text
    assert not cup.entrants.exists()


def test_attempts_are_limited_and_the_best_counts(client, owner):
    cup = competition(attempts=2)
    play(begin(cup, "rival"), *solution()[:-1])
    client.force_login(owner)
    for number in (1, 1, 2, 2):
        press(client, cup, "play", attempt=number)
    first, _ = owner.rounds.order_by("pk")
    play(first, *solution())

    for number in (3, 0, "x", "9" * 5000):
        assert "no attempts left" in (page := press(client, cup, "play", attempt=number)).text
    assert owner.rounds.count() == 2
    assert names(page) == ["owner", "rival"]


def test_a_finish_stands_when_it_is_undone_and_ties_go_to_the_earlier():
    cup = competition()
    bob, ann = begin(cup, "bob"), begin(cup, "ann")
    finished_ms = play(ann, *solution()).at_ms
    play(ann, "undo", "undo")
    play(bob, *solution(), at_ms=finished_ms + 1)

    assert [(line.name, line.progress, line.status) for line in standings(cup)] == [
        ("ann", 48, "playing"),
        ("bob", 48, "finished"),
    ]


def test_the_deadline_goes_by_a_moves_arrival_and_final_standings_never_change(client):
    cup, moves = competition(), solution()
    ann, bob = begin(cup, "ann"), begin(cup, "bob")
    entries.enter(cup, new_player("absent"))
    play(ann, *moves[:-1])
    play(bob, *moves[:-1])
    deadline = move_deadline(cup, -1)
    ann.refresh_from_db(), bob.refresh_from_db()
    assert (standings(cup)[0].name, cup.phase) == ("ann", "closing")

    with pytest.raises(Refusal, match="Time is up"):
        play(ann, moves[-1], at_ms=deadline + 1)
    play(bob, moves[-1], at_ms=deadline)
    move_deadline(cup, -6)
    final = standings(cup)

    assert [(line.name, line.place, line.status) for line in final] == [
        ("bob", 1, "finished"),
        ("ann", 2, "unfinished"),
    ]
    assert (final[1].moves, cup.phase) == (len(moves) - 1, "final")
    ann.log.update(progress=48, score=99_999)
    assert standings(Competition.objects.get(pk=cup.pk)) == final
    client.force_login(new_player())
    assert "is over" in press(client, cup, "play").text


def test_other_entrants_rounds_and_the_seed_stay_hidden(client, owner):
    cup = competition("blocks")
    round = begin(cup, "ann")
    play(round, move := any_move(round))
    client.force_login(owner)

    own_round, page = press(client, cup, "play"), client.get(cup.url)
    download = b"".join(client.post("/accounts/download/").streaming_content).decode()

    assert client.get(round.get_absolute_url()).status_code == 404
    assert move not in page.text
    assert round.get_absolute_url() not in page.text
    assert cup.seed not in page.text + own_round.text + download
    assert [entry["title"] for entry in json.loads(download)["competition_entries"]] == [cup.title]


def test_watch_links_and_downloads_are_off_until_the_end(client):
    cup = competition()
    round = begin(cup, "ann")
    client.force_login(round.player)

    for seconds, allowed in [(60, False), (-60, True)]:
        move_deadline(cup, seconds)
        client.post(f"{round.get_absolute_url()}share/", {"link": "on"})
        round.refresh_from_db()
        assert bool(round.watch_token) == allowed
        assert (client.get(f"{round.get_absolute_url()}download/").status_code == 200) == allowed


@pytest.mark.parametrize("deadline", [60, -60])
def test_a_deleted_or_deactivated_account_leaves_the_others_standings(deadline):
    cup = competition("blocks")
    ann, bob, _ = (begun(begin(cup, name)).player for name in ("ann", "bob", "cy"))
    move_deadline(cup, deadline)
    standings(cup)

    delete_player(ann)
    Player.objects.filter(pk=bob.pk).update(is_active=False)

    assert [(line.name, line.place) for line in standings(cup)] == [("cy", 3 if cup.final else 1)]


def test_each_day_brings_a_new_challenge_for_each_game(client, monkeypatch):
    assert client.get("/competitions/").text.count("Take it on") == 2
    marbles, blocks = Competition.objects.order_by("pk")
    boards = {
        state_of(begin(Competition.objects.get(pk=marbles.pk), name))["board"] for name in "ab"
    }

    [layout] = boards
    assert prove(layout).solution
    assert not Revision.objects.filter(layout=layout).exists()
    assert (blocks.game_name, blocks.starts_at.hour) == ("blocks", 0)
    assert dailies.todays() == [marbles.pk, blocks.pk]
    tomorrow = f"/competitions/daily-blocks-{blocks.ends_at:%Y-%m-%d}/"
    assert client.get(tomorrow).status_code == 404

    monkeypatch.setattr(timezone, "now", lambda: blocks.ends_at + timedelta(seconds=1))
    past = client.get("/competitions/").context["page"]
    assert client.get(tomorrow).context["competition"].seed != blocks.seed
    assert list(past) == [marbles]


def test_titles_and_names_stay_text(client):
    cup = competition(title="<script>&amp;")
    Player.objects.filter(pk=begin(cup, "ann").player_id).update(username="</script><b>")

    page = client.get(cup.url)

    assert names(page) == ["</script><b>"]
    assert "<b>" not in page.text
    assert "<script>&" not in page.text + client.get("/competitions/").text


@pytest.mark.parametrize("size", [3, 12])
def test_pages_take_the_same_queries_whatever_their_size(
    client, django_assert_num_queries, monkeypatch, size
):
    monkeypatch.setattr(pages, "TOP", 2)
    cup = competition("blocks")
    for number in range(size):
        last = begin(cup, f"p{number}").player
        entries.enter(competition(), last)
        entries.enter(past := competition(), last)
        move_deadline(past, -60)
    client.force_login(last)
    client.get("/competitions/")

    with django_assert_num_queries(8):
        assert names(client.get(cup.url)) == ["p0", "p1", last.username]
    with django_assert_num_queries(14):
        client.get("/competitions/")
