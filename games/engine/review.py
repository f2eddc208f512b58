"""What a reviewer is given and what it finds. Both cross to a worker process and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from games.engine.rules import Message


@dataclass(frozen=True)
class Findings:
    """What a review has found so far. A place in the round is the number of moves before it."""

    best: Sequence[str] = ()
    """The best known win from the start."""
    winnable: int | None = None
    """The latest place that is proven to be winnable, by `line`."""
    line: Sequence[str] = ()
    idea: Sequence[Message] = ()
    """What the first moves of `line` are for."""
    unsolved: frozenset[int] = frozenset()
    """Places from which a search found no win, which proves nothing."""
    lost: int | None = None
    """The earliest place that is proven to be lost, for the reasons in `why`."""
    why: Sequence[Message] = ()
    percent: int = 0

    @property
    def done(self) -> bool:
        return self.percent == 100

    @property
    def doubted(self) -> int | None:
        """The earliest place from which no win is known."""
        places = self.unsolved if self.lost is None else {*self.unsolved, self.lost}
        later = (place for place in places if self.winnable is None or place > self.winnable)
        return min(later, default=None)

    @property
    def turning(self) -> int | None:
        """The number of the move that threw the win away."""
        return None if self.winnable is None else self.doubted


Reviewer = Callable[[Sequence[str], Findings], Findings]
"""Takes the stored positions of the moves that stand, and finds out more within about a second."""
