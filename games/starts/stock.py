"""New boards that are made ahead, so that a class which asks together does not queue.

Each process has its own, in memory, for the difficulties that have a button.
"""

import secrets
import threading
import time
from collections import defaultdict, deque
from contextlib import suppress

from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.workers import NoAnswer, for_players
from games.starts.base import Deal
from games.starts.by_game import starts_of
from games.starts.contracts import Boards

OF_EACH = 40
FIRST_WAIT_SECONDS = 10
PAUSE_SECONDS = 2
IDLE_SHARE = 0.15
"""The process is idle while it uses less of a core than this."""

_shelves: defaultdict[tuple[Game, int], deque[Deal]] = defaultdict(deque)


def take(game: Game, boards: Boards, difficulty: int) -> Deal:
    """Nobody else gets the same one. Raises NoAnswer."""
    with suppress(IndexError):
        return _shelves[game, difficulty].popleft()
    return boards.fresh(difficulty, secrets.token_hex())


def keep_filled(stopped: threading.Event) -> None:
    """For a thread of the server. It makes one board at a time, and only while that is idle."""
    pause: float = FIRST_WAIT_SECONDS
    clock, work = time.monotonic(), time.process_time()
    while not stopped.wait(pause):
        is_idle = time.process_time() - work < IDLE_SHARE * (time.monotonic() - clock)
        clock, work = time.monotonic(), time.process_time()
        pause = 0 if is_idle and for_players.is_idle() and add_one() else PAUSE_SECONDS


def add_one() -> bool:
    """To the emptiest shelf, or of equals to the hardest. False if it has added none."""
    wanted = [
        (game, boards, difficulty)
        for game in GAMES.values()
        if (boards := starts_of(game).boards)
        for difficulty, _name in reversed(boards.offered)
        if len(_shelves[game, difficulty]) < OF_EACH
    ]
    if wanted:
        game, boards, difficulty = min(wanted, key=lambda each: len(_shelves[each[0], each[2]]))
        with suppress(NoAnswer, OSError):  # The system may have no room for a worker just now.
            _shelves[game, difficulty].append(boards.fresh(difficulty, secrets.token_hex()))
            return True
    return False
