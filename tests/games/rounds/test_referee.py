"""Undo, ending early, results and terms: written once, for every game."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.engine.game import Tally
from games.marbles.game import GAME as MARBLES
from games.models import Result
from games.rounds import limits, log
from games.rounds.entry import to_ms
from games.rounds.verify import verified_entries
from games.starts.opening import Terms
from plumbing.refusal import Refusal
from tests.support.rounds import blocks_round, marbles_round, play, state_of

ONE_MOVE_LEFT = "RR.R.../......./......./......./......./......./......."
ROOMY = "R....../......./.R...../......./......./......./......R"
TO_AND_FRO = ["a1-right", "b1-left"]


def test_undo_rewinds_the_position_but_not_the_counters(owner):
    round = marbles_round(owner, board=ROOMY)
    before = state_of(round)

    play(round, "d4-rainbow", "undo")

    assert state_of(round) == before | {
        "undos": 1,
        "redo_depth": 1,
        "rainbows_used": 1,
        "active_ms": 2000,
    }


def test_undo_follows_the_line_being_played_not_the_log(owner):
    round = marbles_round(owner, board=ROOMY)

    play(round, "a1-right", "b1-right", "undo", "b1-down", "undo", "undo")

    state = state_of(round)
    assert (state["board"], state["moves"], state["undo_depth"]) == (ROOMY, 0, 0)


def test_only_the_latest_200_moves_can_be_taken_back(owner):
    round = marbles_round(owner, board=ROOMY)
    head = play(round, *TO_AND_FRO * 102)
    assert len(log.undo_history(head)) == 200

    head = play(round, *["undo"] * 200)

    assert (head.moves, log.undo_history(head)) == (4, [])
    with pytest.raises(Refusal, match="no move to take back"):
        play(round, "undo")


def test_undo_history_is_latest_first(owner):
    head = play(marbles_round(owner, board=ROOMY), "a1-right", "b1-down", "undo", "b1-right")

    assert [position[:3] for position in log.undo_history(head)] == [".R.", "R.."]


def test_a_finish_keeps_its_result_through_undo(owner):
    round = marbles_round(owner, board=ONE_MOVE_LEFT)

    play(round, "d1-left", "undo")
    assert not state_of(round)["over"]
    play(round, "d1-left")

    results = Result.objects.order_by("version").values_list("progress", "score", "undos", "medals")
    assert list(results) == [(3, 30, 0, 3), (3, 30, 1, 2)]


def test_a_clear_with_a_rainbow_earns_one_medal(owner):
    play(marbles_round(owner, board=ONE_MOVE_LEFT), "c1-rainbow")

    assert Result.objects.get().medals == 1


def test_ending_early_records_a_result_and_allows_only_undo(owner):
    round = marbles_round(owner, board=ROOMY)

    play(round, "a1-right", "end")

    result = Result.objects.get()
    assert (result.ended_early, result.moves, result.medals) == (True, 1, 0)
    assert state_of(round)["legal"] == []
    for move in ("b1-left", "end"):
        with pytest.raises(Refusal, match="over"):
            play(round, move)
    play(round, "undo")
    assert state_of(round)["board"] == ROOMY


def test_results_rank_by_cleared_then_score_then_moves_then_undos():
    most = limits.MOVES_PER_ROUND
    worst_first = [
        Tally(45, 12_000, 1, 0, 0, 0),
        Tally(48, 480, 1, 0, 0, 0),
        Tally(48, 490, most, 0, 0, 0),
        Tally(48, 490, 20, most, 0, 0),
        Tally(48, 490, 20, 0, 2, 9),
    ]

    merits = [MARBLES.merit(tally) for tally in worst_first]

    assert merits == sorted(set(merits))
    assert merits[-1] < 2**63


def test_undo_in_blocks_rerolls_nothing(owner):
    round = blocks_round(owner)
    shot = state_of(round)["legal"][0]

    first = play(round, shot)
    second = play(round, "undo", shot)

    assert second.position == first.position


def test_the_move_that_reaches_the_limit_ends_the_round_with_its_result(owner, monkeypatch):
    monkeypatch.setattr(limits, "MOVES_PER_ROUND", 4)
    round = marbles_round(owner, board=ROOMY)

    play(round, *TO_AND_FRO * 2)

    assert Result.objects.get().moves == 4
    for move in ("undo", "a1-right"):
        with pytest.raises(Refusal):
            play(round, move)


def test_terms_can_forbid_undo(owner):
    round = marbles_round(owner, board=ROOMY, terms=Terms(undo_allowed=False))

    assert play(round, "a1-right").undo_depth == 0
    with pytest.raises(Refusal, match="Undo is off"):
        play(round, "undo")


def test_a_move_counts_by_when_it_arrived(owner):
    deadline = timezone.now() - timedelta(seconds=1)
    round = marbles_round(owner, board=ROOMY, terms=Terms(deadline=deadline))

    play(round, "a1-right", at_ms=to_ms(deadline))

    with pytest.raises(Refusal, match="Time is up"):
        play(round, "b1-left", at_ms=to_ms(deadline) + 1)
    assert state_of(round)["over"]


@pytest.mark.parametrize("start", [marbles_round, blocks_round])
def test_an_ended_round_is_resumed_where_it_stood_and_keeps_its_result(owner, start):
    round = start(owner)
    opening = state_of(round)
    play(round, opening["legal"][0])
    before = state_of(round)

    play(round, "end", "resume")

    assert state_of(round) == before | {"active_ms": 3000}
    assert round.results.get().ended_early
    assert play(round, "undo").position == round.log.get(version=0).position
    assert len(list(verified_entries(round))) == 5


@pytest.mark.parametrize("moves", [[], ["d1-left"], ["end", "resume"]])
def test_no_other_round_can_be_resumed(owner, moves):
    play(round := marbles_round(owner, board=ONE_MOVE_LEFT), *moves)

    with pytest.raises(Refusal, match="ended early"):
        play(round, "resume")


def test_the_limit_on_moves_is_named_and_final(owner, client, monkeypatch):
    monkeypatch.setattr(limits, "MOVES_PER_ROUND", 3)
    play(round := marbles_round(owner, board=ROOMY), *TO_AND_FRO, "end")
    client.force_login(owner)

    page = client.get(f"/rounds/{round.pk}/result/").text

    assert ("A round ends after 3 moves" in page, "Play on" in page) == (True, False)
    with pytest.raises(Refusal, match="after 3 moves"):
        play(round, "resume")
