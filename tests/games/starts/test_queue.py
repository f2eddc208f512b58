"""The solver's queue is fair, and a search is charged once."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import timezone

from games.rounds import usage
from plumbing.models import Usage
from tests.support.clients import Visitor
from tests.support.services import wait_until
from tests.support.solvers import stalled_solver

SHAPE = "......./......./..R..../RR...../......./......./......."


@pytest.fixture
def server(new_site):
    return new_site(THREEFALL_RATE_LIMITS="on").serve()


def used(limit):
    return sum(Usage.objects.filter(key__startswith=limit.name).values_list("used", flat=True))


def new_board(visitor):
    """The round's id. The last of a flood waits for all the others, however slow the machine is."""
    answer = visitor.post("/rounds/", {"game": "marbles", "fresh": 1}, timeout=600)
    return int(answer.headers["Location"].split("/")[-2])


def test_one_guests_flood_takes_one_place_in_the_queue(server):
    flooder, other = Visitor(server.url), Visitor(server.url)
    flooder.start()
    with ThreadPoolExecutor(67) as threads:
        with stalled_solver(server):
            flood = [threads.submit(new_board, flooder) for _ in range(66)]
            wait_until(lambda: used(usage.NEW_ROUNDS) == 68)
            daily = threads.submit(other.start, daily=timezone.localdate())
            wait_until(lambda: used(usage.NEW_ROUNDS) == 69)

        earlier = sum(board.result() < daily.result() for board in flood)

    assert earlier <= 3


@pytest.mark.parametrize(
    "asked", [{"daily": "2026-03-02"}, {"board": SHAPE}], ids=["daily", "typed"]
)
def test_a_class_that_wants_one_board_is_charged_for_one_search(server, asked):
    with ThreadPoolExecutor(12) as threads:
        with stalled_solver(server):
            rounds = [threads.submit(Visitor(server.url).start, **asked) for _ in range(12)]
            wait_until(lambda: used(usage.NEW_ROUNDS) == 13)

        assert len({round.result() for round in rounds}) == 12

    assert used(usage.SEARCHES) == 1
