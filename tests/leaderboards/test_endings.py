"""Places are those of a competition's end, whoever looks when."""

import pytest
from django.utils import timezone

from accounts.data.deletion import delete_player
from accounts.models import Player
from games.engine.catalogue import GAMES
from games.models import Round
from games.rounds.entry import now_ms, to_ms
from leaderboards.competitions import entries, races
from leaderboards.competitions.field import SECOND_THOUGHTS_MS
from leaderboards.competitions.models import Competition
from leaderboards.competitions.openings import NotNow
from leaderboards.competitions.standings import standings
from tests.leaderboards.support import competition, move_deadline, new_race, solution, under_way
from tests.support.clients import Visitor
from tests.support.rounds import begun, new_player, play


@pytest.fixture
def on(settings, db):
    settings.COMPETITIONS = True


def places(cup):
    return [
        (line.name, line.place, line.status)
        for line in standings(Competition.objects.get(pk=cup.pk))
    ]


@pytest.mark.parametrize("ago", [1, 60], ids=["in the grace", "later"])
def test_accounts_that_go_after_an_unwatched_end_promote_nobody(on, client, ago):
    cup = competition()
    ann, bob, cy = (new_player(name) for name in ("ann", "bob", "cy"))
    for player, moves in [(ann, solution()), (bob, solution()[:-1]), (cy, solution()[:1])]:
        play(entries.attempt(cup, player, 1), *moves)
    move_deadline(cup, -ago)

    delete_player(ann)
    bob.is_active = False
    bob.save()

    assert places(cup) == [("cy", 3, "unfinished")]
    assert 'data-when="has-gaps">' in client.get(cup.url).text


def test_someone_who_was_deactivated_at_the_end_gets_no_place_by_returning(on):
    cup, ann = competition(), new_player("ann")
    begun(entries.attempt(cup, ann, 1))
    Player.objects.update(is_active=False)
    move_deadline(cup, -60)

    ann.save()

    assert places(cup) == []


def test_no_move_no_place_and_the_list_counts_as_the_page_does(on, client):
    cup = competition()
    entries.attempt(cup, new_player("idle"), 1)
    play(entries.attempt(cup, new_player("quitter"), 1), "end")
    begun(entries.attempt(cup, mover := new_player("mover"), 1))
    assert places(cup) == [
        ("mover", 1, "playing"),
        ("idle", None, "playing"),
        ("quitter", None, "finished"),
    ]
    move_deadline(cup, -60)
    client.force_login(mover)

    index = client.get("/competitions/").text

    assert ("1&nbsp;entrant\n" in index, "You: 1st" in index) == (True, True)
    assert places(cup) == [("mover", 1, "unfinished")]
    assert "1 entrant<" in client.get(cup.url).text


def test_the_attempt_that_counts_says_whether_an_entrant_finished(on, owner):
    cup = competition(attempts=2)
    play(entries.attempt(cup, owner, 1), *solution())
    begun(entries.attempt(cup, owner, 2))
    move_deadline(cup, -60)

    assert places(cup) == [("owner", 1, "finished")]


def test_a_race_that_ended_unwatched_takes_no_latecomer(on, owner, stranger):
    race = new_race(owner)
    races.start(race, owner)
    Competition.objects.update(starts_at=timezone.now())
    race.refresh_from_db()
    finish = play(round := begun(entries.attempt(race, owner, 1)), "end")

    with pytest.raises(NotNow, match="is over"):
        entries.enter(race, stranger)

    round.refresh_from_db()
    assert to_ms(round.deadline) == finish.at_ms


def stuck_in_a_race(arena, ago_ms):
    """The only racer, whose round has been at a dead end for so long."""
    visitor = Visitor(arena.servers[1].url).sign_up()
    player = Player.objects.named(visitor.name).get()
    _, round = under_way(GAMES["marbles"], player)
    round.log.update(position="RR.GG.G/......./B....../......./......./......./....... 0")
    play(round, "g1-left", at_ms=now_ms() - ago_ms)
    return visitor, round


def test_the_board_has_a_races_true_deadline_and_an_undo_in_time_puts_it_back(arena):
    visitor, round = stuck_in_a_race(arena, 0)

    with visitor.connect(round.pk) as socket:
        assert 0 < socket.receive()["left_ms"] <= SECOND_THOUGHTS_MS
        socket.play("undo")
        assert socket.receive()["left_ms"] > 2 * SECOND_THOUGHTS_MS


def test_an_undo_after_an_unwatched_early_end_is_refused(arena):
    visitor, round = stuck_in_a_race(arena, SECOND_THOUGHTS_MS + 1000)

    with visitor.connect(round.pk) as socket:
        socket.send(type="move", version=1, move="undo")
        told, refusal = socket.receive(), socket.receive()

    assert (told["left_ms"] < 0, told["state"]["undo_depth"]) == (True, 0)
    assert refusal["message"] == "Time is up."
    assert not Round.objects.get(pk=round.pk).sealed


def test_deleting_a_competition_ends_its_rounds_cleanly(on, client, staff):
    cup = competition()
    round = begun(entries.attempt(cup, staff, 1))
    client.force_login(staff)

    client.post(f"/admin/competitions/competition/{cup.pk}/delete/", {"post": "yes"})

    result = client.get(f"/rounds/{round.pk}/result/").text
    assert ("called this competition off" in result, cup.url in result) == (True, False)
    assert len(client.get(f"/rounds/{round.pk}/replay/0/").json()["turns"]) == 2
