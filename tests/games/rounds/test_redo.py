"""M15."""

from importlib import import_module
from random import Random

import pytest
from django.db import connection

from games.rounds import log, replay
from games.rounds.verify import verified_entries
from plumbing.refusal import Refusal
from tests.support.rounds import blocks_round, marbles_round, play, state_of

ROOMY = "R....../......./.R...../......./......./......./......R"


@pytest.fixture(params=["marbles", "blocks"])
def new_round(request, owner):
    return lambda: (
        marbles_round(owner) if request.param == "marbles" else blocks_round(owner, seed="same")
    )


def test_redo_counts_exactly_as_the_move_made_by_hand(new_round):
    redone, by_hand, chance = new_round(), new_round(), Random(1)
    line, undone = [], []
    for _ in range(60):
        choices = ["new", *["undo"] * 2 * bool(line), *["redo"] * 2 * bool(undone)]
        if (choice := chance.choice(choices)) == "undo":
            undone.append(line.pop())
            move = "undo"
        elif choice == "redo":
            line.append(move := undone.pop())
        else:
            line.append(move := chance.choice(state_of(redone)["legal"]))
            undone = []
        play(redone, "redo" if choice == "redo" else move)
        play(by_hand, move)

        assert state_of(redone) == state_of(by_hand) | {"redo_depth": len(undone)}

    assert redone.log.filter(text="redo").count() > 5
    assert len(list(verified_entries(redone))) == 61
    events = [[turn["events"] for turn in replay.turns(each, 0)] for each in (redone, by_hand)]
    assert events[0] == events[1]


def test_a_rainbow_played_again_is_counted_again(owner):
    play(round := marbles_round(owner, board=ROOMY), "d4-rainbow", "undo", "redo")

    assert (state_of(round)["rainbows_used"], state_of(round)["rainbows"]) == (2, 1)


def test_any_other_move_forgets_what_was_undone(owner):
    play(round := marbles_round(owner, board=ROOMY), "a1-right", "undo", "a1-down")

    with pytest.raises(Refusal, match="no move to play again"):
        play(round, "redo")


def test_ending_a_round_and_playing_on_forgets_nothing(owner):
    play(round := marbles_round(owner, board=ROOMY), "a1-right", "undo", "end")
    assert state_of(round)["redo_depth"] == 0
    with pytest.raises(Refusal, match="over"):
        play(round, "redo")

    assert play(round, "resume", "redo").reached_by == "a1-right"


def test_undos_from_before_there_was_a_redo_are_filled_in(owner):
    moves = "a1-right b1-right undo b1-down b2-right end undo end resume undo undo"
    play(round := marbles_round(owner, board=ROOMY), *moves.split())
    as_played = log.between(round.pk, 0, 99)
    round.log.update(redo_to=0, redo_depth=0)

    with connection.cursor() as cursor:
        for statement in import_module("games.migrations.0008_redo_and_practice").FILL_IN:
            cursor.execute(statement)

    assert log.between(round.pk, 0, 99) == as_played
    assert as_played[-1].redo_depth == 3


def test_another_device_redoes_what_this_one_undid(visitor):
    round_id = visitor.start()
    with visitor.connect(round_id) as phone:
        first = phone.play(phone.state["legal"][0])
        phone.play("undo")
    with visitor.connect(round_id) as laptop:
        assert laptop.state["redo_depth"] == 1
        again = laptop.play("redo")

    assert (again["events"], again["state"]["redo_depth"]) == (first["events"], 0)
