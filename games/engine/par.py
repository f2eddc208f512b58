"""Par: the score and moves of the best known line from a start."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, cast

from games.engine.advice import Coach, Question
from games.engine.rules import BadMove, Engine, Json


class Par(NamedTuple):
    score: int
    moves: int


class Played(NamedTuple):
    score: int
    spent: int


def played(engine: Engine[Any], setup: str, seed: str, line: Sequence[str]) -> Played:
    """Raises BadMove."""
    return _played(cast(Hashable, engine), setup, seed, tuple(line))


@lru_cache(maxsize=4096)
def _played(engine: Any, setup: str, seed: str, line: tuple[str, ...]) -> Played:
    position, score, spent = engine.start(setup, seed), 0, 0
    for move in line:
        turn = engine.play(position, move)
        position, score, spent = turn.position, score + turn.points, spent + turn.spent
    return Played(score, spent)


def par_of(engine: Engine[Any], setup: str, seed: str, line: Sequence[str]) -> Par | None:
    """None if there is no line, or it was found under other rules."""
    with suppress(BadMove):
        return Par(played(engine, setup, seed, line).score, len(line)) if line else None
    return None


def coachs_line(
    engine: Engine[Any], coach: Coach, setup: str, seed: str, most: int
) -> tuple[str, ...]:
    """The moves of a player who follows every hint. The coach sees no more than that player."""
    position, line = engine.start(setup, seed), list[str]()
    memo: Json = {}
    while len(line) < most and not engine.over(position):
        advice = coach(Question(engine.dump(position), memo=memo, moves_left=most - len(line)))
        if not advice.move:
            break
        line.append(advice.move)
        position, memo = engine.play(position, advice.move).position, advice.memo
    return tuple(line)
