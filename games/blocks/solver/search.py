"""Plans Blocks shots with a beam search."""

from heapq import nlargest
from operator import itemgetter

from games.blocks.rules.field import BLANK, NAMES, STRIDE, Lane
from games.blocks.solver.promise import promise
from games.blocks.solver.shots import Board, Step, fire, foresee, shots

SHOTS_AHEAD = 12
_EMPTIED = 100_000

_Line = tuple[float, Board, tuple[str, ...]]
_Kind = tuple[int, int, int, int]
"""A shot's stack, cell and colour, and where that colour lies within two steps of the cell."""

_NEAR = {
    cell: sum(
        1 << 8 * other
        for other in NAMES
        if abs(cell // STRIDE - other // STRIDE) + abs(cell % STRIDE - other % STRIDE) <= 2
    )
    for cell in NAMES
}
_ONLY = {colour: bytes(symbol == colour for symbol in range(256)) for colour in b"0123456789"}


def plan(start: Board, colours: int, width: int) -> list[Step]:
    """The first line found that empties the field, or else the one with most promise."""
    beam: list[_Line] = [(promise(start, colours), start, ())]
    gains: dict[_Kind, float] = {}
    for _ in range(SHOTS_AHEAD):
        if not (lines := _extend(beam, colours, gains, width * 3 // 2)):
            break
        beam = nlargest(width, lines, itemgetter(0))
        if beam[0][1].field == BLANK:
            break
    return _groups_first(start, foresee(start, beam[0][2]))


def _extend(beam: list[_Line], colours: int, gains: dict[_Kind, float], most: int) -> list[_Line]:
    """The lines that are one shot longer.

    A kind of shot gains about the same in every line. So each new kind is tried once, and of the
    known kinds only the `most` with the best expected gain.
    """
    reached: dict[tuple[bytes, bytes], _Line] = {}

    def attempt(line: _Line, lane: Lane, cell: int, kind: _Kind) -> None:
        before, board, moves = line
        board = fire(board, lane, cell, [])
        if board[:2] not in reached:  # The same shots in another order often give the same field.
            worth = _EMPTIED if board.field == BLANK else promise(board, colours)
            reached[board[:2]] = (worth, board, (*moves, lane.name))
        gain = reached[board[:2]][0] - before
        gains[kind] = max(gain, (gain + gains.get(kind, gain)) / 2)

    waiting = []
    for line in beam:
        worth, board, _ = line
        blocks = {
            colour: int.from_bytes(board.field.translate(_ONLY[colour]), "little")
            for colour in b"0123456789"[:colours]
        }
        for lane, cell in shots(board):
            colour = board.walls[lane.stack]
            kind = (lane.stack, cell, colour, blocks[colour] & _NEAR[cell])
            if (gain := gains.get(kind)) is None:
                attempt(line, lane, cell, kind)
            else:
                waiting.append((worth + gain, line, lane, cell, kind))
    enough = len(reached) + most
    for _, line, lane, cell, kind in sorted(waiting, key=itemgetter(0), reverse=True):
        if len(reached) >= enough:
            break
        attempt(line, lane, cell, kind)
    return list(reached.values())


def _groups_first(start: Board, steps: list[Step]) -> list[Step]:
    """Reorders the shots so that those which make the next group come first."""
    for index in reversed(range(len(steps))):
        group = next((n for n in range(index, len(steps)) if steps[n].blown_up), index)
        if group > index:
            moves = [step.move for step in steps]
            moves.insert(group, moves.pop(index))
            other = foresee(start, moves)
            if (
                len(other) == len(steps)
                and other[-1].board[:2] == steps[-1].board[:2]
                and other[group - 1].blown_up
            ):
                steps = other
    return steps
