"""When counting alone shows that a board can no longer be cleared."""

from collections.abc import Sequence

from games.marbles.rules.board import COLOURS, RAINBOW, Board, colour_counts


def stranded(board: Board, in_hand: int) -> dict[str, int]:
    """The colours that are down to one or two, if the rainbows left cannot pop them all."""
    counts = colour_counts(board)
    if 1 not in counts and 2 not in counts:
        return {}
    few = {letter: count for letter, count in zip(COLOURS, counts, strict=True) if 0 < count < 3}
    return {} if can_be_saved(list(few.values()), in_hand + board.count(RAINBOW)) else few


def can_be_saved(counts: Sequence[int], rainbows: int) -> bool:
    """A rainbow pops once, and serves at most the four pairs around it (M3).

    A lone marble needs two rainbows in its line of three, and two rainbows share at most two
    such lines.
    """
    if rainbows < 2:
        return 1 not in counts and len(counts) <= 4 * rainbows
    return rainbows > 2 or counts.count(1) <= 2
