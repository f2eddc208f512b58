"""What the makers of puzzles share. A puzzle is a small position, won in a proven fewest moves."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count, product
from typing import TypeVar

B = TypeVar("B", bound=Hashable)

Piece = tuple[int, int, int, int, int]
"""Its row, column and colour, then the rows and columns that it would slide by."""


@dataclass(frozen=True)
class Made:
    position: str
    """In the engine's stored form."""
    solution: tuple[str, ...]
    """No shorter line wins."""
    hardness: float
    """An estimate from 0 to 1, among the puzzles of as many moves."""

    def line(self) -> str:
        return f"{self.position}\t{' '.join(self.solution)}\t{self.hardness:.2f}"

    @classmethod
    def from_line(cls, line: str) -> "Made":
        position, solution, hardness = line.split("\t")
        return cls(position, tuple(solution.split()), float(hardness))


def bank(
    make: Callable[[int, str], Made],
    pieces: Callable[[str], list[Piece]],
    counts: Mapping[int, int],
) -> Iterator[Made]:
    """So many puzzles of each target, no two of which have the same shape."""
    seen = set[tuple[Piece, ...]]()
    for target, wanted in counts.items():
        seeds, enough = count(), len(seen) + wanted
        while len(seen) < enough:
            made = make(target, str(next(seeds)))
            if (form := shape(pieces(made.position))) not in seen:
                seen.add(form)
                yield made


def shape(pieces: list[Piece]) -> tuple[Piece, ...]:
    """The same for pieces that are only moved together, turned, mirrored or recoloured."""
    forms = []
    for _ in range(2):
        pieces = [(x, y, colour, dx, dy) for y, x, colour, dy, dx in pieces]
        for down, right in product((1, -1), repeat=2):
            turned = sorted(
                (y * down, x * right, colour, dy * down, dx * right)
                for y, x, colour, dy, dx in pieces
            )
            top, left, *_rest = turned[0]
            colours = [piece[2] for piece in turned]
            forms.append(
                tuple((y - top, x - left, colours.index(c), dy, dx) for y, x, c, dy, dx in turned)
            )
    return min(forms)


def hardness(*signs: float) -> float:
    """The mean of several signs, each of which counts from 0 to 1."""
    return round(sum(min(max(sign, 0), 1) for sign in signs) / len(signs), 2)


def shortest(
    start: B,
    most: int,
    fewest: Callable[[B], float],
    moves: Callable[[B, int], Iterator[tuple[str, B]]],
) -> tuple[str, ...] | None:
    """A shortest win of at most `most` moves, by an exhaustive search that deepens step by step.

    `fewest` is zero for a won board alone, and never more than the moves that a board needs.
    `moves` is told how many are left, and may leave out any that cannot begin a win in so many.
    """
    fails_in: dict[B, int] = {}

    def win(board: B, left: int) -> tuple[str, ...] | None:
        if fails_in.get(board, -1) >= left:
            return None
        if not (needed := fewest(board)):
            return ()
        if needed <= left:
            for move, after in moves(board, left):
                if (rest := win(after, left - 1)) is not None:
                    return (move, *rest)
        fails_in[board] = left
        return None

    lines = (win(start, length) for length in range(most + 1))
    return next((line for line in lines if line is not None), None)
