"""New boards that are made ahead."""

from collections import defaultdict, deque
from threading import Event, Thread

import pytest

from games.engine.workers import for_players
from games.starts import stock
from tests.support.services import wait_until
from tests.support.starts import start


@pytest.fixture
def shelves(monkeypatch):
    for name, value in {"OF_EACH": 2, "FIRST_WAIT_SECONDS": 0.05, "PAUSE_SECONDS": 0.05}.items():
        monkeypatch.setattr(stock, name, value)
    monkeypatch.setattr(stock, "_shelves", defaultdict(deque))
    return lambda: {level: len(shelf) for (_game, level), shelf in stock._shelves.items()}


@pytest.mark.django_db
def test_each_goes_to_one_player_with_no_search_and_then_the_solver_takes_over(
    client, shelves, monkeypatch
):
    while stock.add_one():
        pass
    assert shelves() == {2: 2, 5: 2, 9: 2}

    with monkeypatch.context() as patch:
        patch.delattr(type(for_players), "run")
        rounds = [start(client, fresh=9) for _ in range(2)]
    rounds.append(start(client, fresh=9))

    assert len({round.saved_start.setup for round in rounds}) == 3
    assert {round.title for round in rounds} == {"Hard new board"}


def test_it_is_filled_only_while_the_solver_is_idle(shelves, monkeypatch):
    looks, stopped = [], Event()
    monkeypatch.setattr(stock, "IDLE_SHARE", float("inf"))
    monkeypatch.setattr(for_players, "is_idle", lambda: looks.append(shelves()) or len(looks) > 3)
    (thread := Thread(target=stock.keep_filled, args=[stopped])).start()

    wait_until(lambda: sum(looks[-1].values()) == 6 if looks else False)
    stopped.set()
    thread.join()

    assert (looks[3], looks[4]) == ({}, {9: 1, 5: 0, 2: 0})
