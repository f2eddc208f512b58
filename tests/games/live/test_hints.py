from contextlib import ExitStack

import pytest

from games.models import Result, Round
from tests.support.clients import Visitor
from tests.support.services import wait_until


@pytest.mark.parametrize("level", range(1, 11))
def test_hints_alone_clear_a_level_and_mark_the_result(visitor, level):
    round_id = visitor.start(level=level)
    with visitor.connect(round_id) as socket:
        socket.play(socket.state["legal"][level])  # Leave the level's stored solution.
        while not socket.state["over"]:
            hint = socket.hint()
            socket.play(*[hint["move"]] if hint["move"] else ["undo"] * hint["undos"])

    result = Result.objects.get(round=round_id)
    assert result.progress == 48
    assert result.hints == socket.state["hints"] > 0
    assert result.medals < 3


@pytest.mark.parametrize("game", ["marbles", "blocks"])
def test_a_hint_is_legal_and_counted_for_good(visitor, game):
    round_id = visitor.start(game)
    with visitor.connect(round_id) as socket:
        socket.play(socket.hint()["move"], "undo")

    with visitor.connect(round_id) as socket:
        assert (socket.state["hints"], socket.state["undos"]) == (1, 1)


def test_a_move_does_not_wait_for_a_hint(new_site):
    visitor = Visitor(new_site().serve().url)  # A new process has its coach still to start.
    with visitor.connect(visitor.start()) as socket:
        socket.send(type="hint", version=0)
        socket.play("d3-down")

        refusal = socket.receive()
    assert (refusal["code"], refusal["request"], refusal["state"]["hints"]) == ("stale", "hint", 0)


def test_terms_can_forbid_hints(visitor):
    round_id = visitor.start()
    Round.objects.filter(pk=round_id).update(hints_allowed=False)

    with visitor.connect(round_id) as socket:
        assert socket.hint()["code"] == "illegal"


def test_a_hint_that_nobody_waited_for_is_not_counted(new_site):
    visitor = Visitor(new_site().serve().url)
    round_id = visitor.start()
    with visitor.connect(round_id) as staying:
        with visitor.connect(round_id) as leaving:
            leaving.send(type="hint", version=0)

        hints = wait_until(lambda: staying.hint().get("hints"))

    assert hints == 1


@pytest.mark.parametrize("game", ["marbles", "blocks"])
def test_asking_again_on_one_position_counts_once(visitor, game):
    round_id = visitor.start(game)
    with visitor.connect(round_id) as socket, visitor.connect(round_id) as other:
        first, second, third = socket.hint(), socket.hint(), other.hint()
        socket.play(first["move"])

        assert first == second == third
        assert (first["hints"], socket.hint()["hints"]) == (1, 2)


@pytest.mark.parametrize("game", ["marbles", "blocks"])
def test_a_nudge_has_no_move_and_counts_once_with_the_move(visitor, game):
    with visitor.connect(visitor.start(game)) as socket:
        nudge, full = socket.hint(nudge=True), socket.hint()

        assert (nudge["verdict"], nudge["move"], nudge["hints"]) == ("idea", None, 1)
        assert nudge["message"] not in ("", full["message"])
        assert (full["move"] in socket.state["legal"], full["hints"]) == (True, 1)
        assert socket.hint(nudge="yes")["code"] == "malformed"


@pytest.mark.once
def test_a_coach_that_fails_gives_a_refusal(new_site):
    server = new_site().serve()
    visitor = Visitor(server.url)
    Round.objects.filter(pk=(round_id := visitor.start())).update(coach_memo="not a memo")

    with visitor.connect(round_id) as socket:
        refusal = socket.hint()

    assert (refusal["code"], refusal["request"], refusal["state"]["hints"]) == (
        "unavailable",
        "hint",
        0,
    )
    assert "A hint failed" in server.log


@pytest.mark.once
def test_a_class_that_asks_together_is_answered_in_full_and_ahead_of_one_players_many_rounds(site):
    greedy, pupils = Visitor(site.url), [Visitor(site.url) for _ in range(35)]
    with ExitStack() as open_:
        own = [greedy.start("blocks") for _ in range(12)]
        many = [open_.enter_context(greedy.connect(round_id)) for round_id in own]
        one_each = [open_.enter_context(each.connect(each.start())) for each in pupils]
        for socket in many + one_each:
            socket.send(type="hint", version=0)

        assert {socket.receive(120)["type"] for socket in one_each} == {"hint"}
        assert Round.objects.filter(pk__in=own, hints=0).exists()
        assert {socket.receive(120)["type"] for socket in many} == {"hint"}
