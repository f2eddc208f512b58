"""Standings over the socket, and requests that cross, on real servers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.db import transaction
from websockets.exceptions import ConnectionClosed, InvalidStatus

from accounts.models import Player
from games.models import Round
from leaderboards.competitions import entries
from leaderboards.competitions.frames import TOP
from leaderboards.competitions.models import GRACE, Competition
from leaderboards.competitions.standings_socket import SOCKETS_PER_PLAYER
from tests.leaderboards.support import any_move, competition, move_deadline, solution
from tests.support.clients import Visitor, new_name
from tests.support.rounds import play


def follow(visitor, cup, url=None):
    return visitor.open(f"/ws/competitions/{cup.key}/", url)


def begin(visitor, cup):
    answer = visitor.post(f"{cup.url}play/")
    return int(answer.headers["Location"].split("/")[-2])


def until(socket, condition):
    """The frames up to the first that meets the condition."""
    frames = [socket.receive()]
    while not condition(frames[-1]):
        frames.append(socket.receive())
    return frames


def test_moves_on_one_process_reach_standings_on_another_in_batches(arena):
    cup, ann, moves = competition(), Visitor(arena.url).sign_up(), solution()
    with transaction.atomic():
        for player in Player.objects.bulk_create(Player(username=new_name()) for _ in range(499)):
            entries.enter(cup, player)

    with (
        ann.connect(begin(ann, cup)) as board,
        follow(Visitor(arena.url), cup, arena.servers[1].url) as watcher,
    ):
        board.play(*[moves[0], "undo"] * 40, *moves)
        frames = until(watcher, lambda frame: frame["top"][0]["status"] == "finished")

        assert len(frames) < board.version / 4
        assert (frames[-1]["entrants"], len(frames[-1]["top"])) == (500, TOP)
        assert frames[-1]["top"][0] == {
            **{key: board.state[key] for key in ("score", "moves", "undos")},
            "name": ann.name,
            "place": 1,
            "status": "finished",
            "progress": 48,
        }
        with pytest.raises(TimeoutError):
            watcher.receive(timeout=1.5)
        with follow(ann, cup) as own:
            assert own.first["own"]["place"] == 1


def test_final_standings_come_over_the_socket_when_the_grace_has_passed(arena):
    cup, ann = competition("blocks"), Visitor(arena.url).sign_up()
    round = Round.objects.get(pk=begin(ann, cup))
    play(round, any_move(round))

    with follow(ann, cup) as standings:
        move_deadline(cup, 1 - GRACE.seconds)
        with ann.connect(round.pk) as board:
            assert board.move("top-1")["message"] == "Time is up."
        *_, final = until(standings, lambda frame: frame["phase"] == "final")

    assert (final["own"]["moves"], final["own"]["status"]) == (1, "unfinished")


def test_devices_on_two_processes_get_one_daily_one_layout_and_one_attempt(arena):
    Competition.objects.filter(use="daily").delete()
    name = Visitor(arena.url).sign_up().name
    devices = [Visitor(server.url).sign_in(name) for server in arena.servers * 2]

    with ThreadPoolExecutor(len(devices)) as pool:
        assert all(page.ok for page in pool.map(lambda d: d.get("/competitions/"), devices))
        daily = Competition.objects.get(use="daily", game_name="marbles")
        rounds = set(pool.map(lambda device: begin(device, daily), devices))

    assert rounds == {Round.objects.get(player__username=name).pk}
    assert daily.entrants.count() == 1


def test_sockets_and_their_frames_are_limited(arena):
    cup, ann = competition(), Visitor(arena.url).sign_up()
    with ExitStack() as stack:
        first, *_ = [stack.enter_context(follow(ann, cup)) for _ in range(SOCKETS_PER_PLAYER)]
        with pytest.raises(ConnectionClosed, match="4429"):
            follow(ann, cup)

        assert first.ask(type="ping") == {"type": "pong"}
        with pytest.raises(ConnectionClosed, match="4429"):
            [first.ask(type="ping") for _ in range(200)]


def test_a_socket_needs_a_competition_that_exists(arena):
    cup = competition()
    with follow(Visitor(arena.url), cup) as watcher:
        cup.delete()
        with pytest.raises(ConnectionClosed, match="4401"):
            watcher.receive()
    with pytest.raises(InvalidStatus):
        follow(Visitor(arena.url), cup)


def test_with_the_flag_off_the_socket_is_refused_and_a_round_keeps_its_terms(site, visitor):
    cup = competition("blocks")
    round = entries.attempt(cup, Player.objects.named(visitor.sign_up().name).get(), 1)

    with pytest.raises(InvalidStatus):
        follow(visitor, cup)
    with visitor.connect(round.pk) as board:
        board.play(board.state["legal"][0])
        assert board.move("undo")["type"] == board.hint()["type"] == "refused"


def test_signing_out_ends_the_standings_socket(arena):
    ann = Visitor(arena.url).sign_up()
    with follow(ann, competition()) as socket:
        ann.post("/accounts/logout/")

        with pytest.raises(ConnectionClosed, match="4401"):
            until(socket, lambda frame: False)
