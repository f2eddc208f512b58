"""Hints and reviews for any game's puzzles, whose searches are exact."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from games.engine.advice import Advice, Question
from games.engine.review import Findings
from games.engine.rules import Message


@dataclass(frozen=True)
class PuzzleCoach:
    solve: Callable[[str, int], Sequence[str] | None]
    """A shortest win from a position, of at most so many moves."""
    tell: Callable[[str, Sequence[str]], Advice]
    """The hint for a position and its winning line."""

    def __call__(self, question: Question) -> Advice:
        left = question.moves_left or 0
        if line := self._win(question, question.position, left):
            return self.tell(question.position, line)
        earlier = enumerate(question.past, 1)
        undos = next((n for n, text in earlier if self._win(question, text, left + n)), None)
        return Advice("impossible", [Message("not_in", {"count": left})], undos=undos)

    def _win(self, question: Question, position: str, left: int) -> Sequence[str] | None:
        if position == question.start and 0 < len(question.solution) <= left:
            return question.solution
        return self.solve(position, left)


def answer_alone(_positions: Sequence[str], found: Findings) -> Findings:
    """A puzzle's review is its stored answer."""
    return replace(found, percent=100)
