"""The next puzzle of a run, on the socket of the last."""

from games.models import Round
from games.rounds.sharing import turn_on


def begin(visitor, kind):
    answer = visitor.post("/runs/", {"game": "marbles", "run": kind})
    return Round.objects.get(pk=answer.headers["Location"].split("/")[-2])


def test_the_socket_moves_on_to_the_same_puzzle_for_every_device(visitor):
    first = begin(visitor, "sprint")
    with visitor.connect(first.pk) as socket, visitor.connect(first.pk) as other:
        socket.play(*first.solution)
        following = socket.ask(type="next")
        second = Round.objects.get(pk=following["round"])
        while not other.state["over"]:
            other.receive()

        assert (following["type"], following["version"], following["solved"]) == ("next", 0, 1)
        assert (second.run, following["heading"]) == (first.run, second.title)
        assert other.ask(type="next")["round"] == second.pk
        assert socket.play(*second.solution)["state"]["won"]
        assert other.receive()["move"] == second.solution[0]
    assert first.run.rounds.count() == 2


def test_no_puzzle_follows_an_open_one_a_streaks_miss_or_an_ordinary_round(visitor):
    first = begin(visitor, "streak")
    with visitor.connect(first.pk) as socket, visitor.connect(visitor.start()) as ordinary:
        refusals = [ordinary.ask(type="next"), socket.ask(type="next")]
        socket.play("end")
        refusals.append(socket.ask(type="next"))

    assert {(each["code"], each["request"]) for each in refusals} == {("illegal", "next")}
    assert first.run.rounds.count() == 1


def test_a_watcher_cannot_follow_the_run(visitor):
    turn_on(first := begin(visitor, "streak"))
    with visitor.connect(first.pk) as socket:
        socket.play(*first.solution)

    with visitor.open(f"/ws/watch/{first.watch_token}/") as watcher:
        assert watcher.ask(type="next")["message"] == "Watchers cannot play."
