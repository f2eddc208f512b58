"""What keeps a layout from being a start (M1) or a level (M11), and on which cells."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from games.rules.marbles.board import (
    CELLS,
    CENTRE,
    COLOUR_NAMES,
    COLOURS,
    GAP,
    NAMES,
    RAINBOW,
    STRIDE,
    Board,
    cells_in,
    from_text,
    matches,
)


class Fault(NamedTuple):
    message: str
    cells: tuple[str, ...] = ()


def faults(layout: str) -> list[Fault]:
    """All that is wrong with a clean layout as a level, short of searching for a clear."""
    if set(layout) == {".", "/"}:
        return [Fault("The board is empty. It needs 48 marbles, around a gap in the centre.")]
    return [*start_faults(layout), *_colour_faults(from_text(layout))]


def start_faults(layout: str) -> Iterator[Fault]:
    board = from_text(layout)
    if board[CENTRE]:
        yield _fault([CENTRE], "the centre must be the gap.")
    if gaps := [cell for cell in _holding(board, GAP) if cell != CENTRE]:
        yield _fault(gaps, "only the centre may be empty.")
    if rainbows := _holding(board, RAINBOW):
        yield _fault(rainbows, "rainbows start in the hand, not on the board.")
    for letter, marble in COLOURS.items():
        if lined_up := matches(bytes(byte if byte == marble else GAP for byte in board)):
            yield _fault(cells_in(lined_up), f"three {COLOUR_NAMES[letter]}s stand in a row.")


def _colour_faults(board: Board) -> Iterator[Fault]:
    for letter, marble in COLOURS.items():
        name, cells = COLOUR_NAMES[letter], _holding(board, marble)
        if not cells:
            yield Fault(f"There is no {name} marble: a level uses all five colours.")
        elif len(cells) < 3:
            yield _fault(cells, f"fewer than three {name}s can never pop without a rainbow.")


def _holding(board: Board, content: int) -> list[int]:
    return [cell for cell in CELLS if board[cell] == content]


def _fault(where: Iterable[int], cause: str) -> Fault:
    cells = list(where)
    rows = sorted({str(cell // STRIDE + 1) for cell in cells})
    names = tuple(NAMES[cell] for cell in cells)
    place = f"{len(cells)} cells" if len(cells) > 9 else _listed("cell", names)
    return Fault(f"{_listed('Row', rows)}, {place}: {cause}", names)


def _listed(noun: str, items: Iterable[str]) -> str:
    *others, last = items
    return f"{noun}s {', '.join(others)} and {last}" if others else f"{noun} {last}"
