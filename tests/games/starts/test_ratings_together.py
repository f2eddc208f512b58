from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from games.models import RatedTry, SavedStart
from games.progress import ratings
from games.starts import puzzles
from games.starts.base import Start
from games.starts.opening import start_round
from tests.support.rounds import MARBLES, new_player, play
from tests.support.services import wait_until


def test_two_players_who_finish_a_puzzle_together_both_change_its_rating(site):
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer at a time")
    puzzle, players = puzzles.next_for(None, MARBLES, "1"), [new_player(), new_player()]
    rounds = [start_round(player, Start.from_saved(puzzle)) for player in players]
    for round in rounds:
        play(round, *round.solution)

    def settle_the_second():
        ratings.settle(players[1], MARBLES)
        connection.close()

    def is_waiting():
        return connection.cursor().execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()

    with ThreadPoolExecutor() as threads:
        with transaction.atomic():
            ratings.settle(players[0], MARBLES)
            after_one = SavedStart.objects.get(code=puzzle.code).mu
            second = threads.submit(settle_the_second)
            wait_until(is_waiting)
        second.result()

    assert SavedStart.objects.get(code=puzzle.code).mu < after_one
    assert RatedTry.objects.get(round=rounds[1]).puzzle_mu == after_one
