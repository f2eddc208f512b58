"""Blocks puzzles: the last shots of a level. So few shots can fire no block that is not on show."""

from collections.abc import Iterator
from random import Random

from games.blocks.rules import Position, blocks
from games.blocks.rules.field import BLANK, EMPTY, LANES, NAMES, STRIDE
from games.blocks.solver.search import plan
from games.blocks.solver.shots import Board, fire, on_show, shots
from games.engine.puzzles import Made, Piece, hardness, shortest

BANK = {1: 400, 2: 600, 3: 550, 4: 450}
"""How many puzzles of each target are shipped."""
_MOST_BLOCKS = 16
_LONGEST_LEVEL = 40
_WAYS = {EMPTY: (0, 0), ord("v"): (1, 0), ord("^"): (-1, 0), ord(">"): (0, 1), ord("<"): (0, -1)}


def make(target: int, seed: str) -> Made:
    chance = Random(f"{target} {seed}")
    sizes = range(chance.choice((2, 4, 5, 6)), _MOST_BLOCKS + 1)
    while True:
        ending = _play_a_level(chance)[-target:]
        if len(ending) < target:
            continue
        position = ending[0][0]._replace(shots=0, seed="")
        text, solution = blocks.dump(position), tuple(move for _, move in ending)
        if len(pieces(text)) in sizes and solve(text, target - 1) is None:
            return Made(text, solution, _hardness(position, solution))


def solve(position: str, most: int) -> tuple[str, ...] | None:
    """A shortest way to empty the field in at most `most` shots, with the blocks on show."""
    return shortest(on_show(blocks.load(position, seed="")), most, _fewest, _moves)


def pieces(position: str) -> list[Piece]:
    field, arrows, *_ = blocks.load(position, seed="")
    return [
        (cell // STRIDE, cell % STRIDE, field[cell], *_WAYS[arrows[cell]])
        for cell in NAMES
        if field[cell] != EMPTY
    ]


def _play_a_level(chance: Random) -> list[tuple[Position, str]]:
    """Each position and its shot, or none if it takes too long. A careless start adds litter."""
    position = blocks.start(chance.choice("556"), str(chance.getrandbits(64)))
    careless = chance.randrange(6)
    played: list[tuple[Position, str]] = []
    while position.shots < _LONGEST_LEVEL and not blocks.over(position):
        if position.shots < careless:
            moves = [chance.choice(blocks.legal(position))]
        else:
            moves = [step.move for step in plan(on_show(position), position.colours, width=2)]
        for move in moves:
            played.append((position, move))
            position = blocks.play(position, move).position
        if position.level > 1:
            return played
    return []


def _hardness(start: Position, solution: tuple[str, ...]) -> float:
    """Many blocks, shots that pop nothing, chains and blocked lanes all make a puzzle harder."""
    position, quiet, chains, unseen = start, 0, 0, 0
    for number, move in enumerate(solution):
        turn = blocks.play(position, move)
        waves = sum(event["kind"] == "popped" for event in turn.events)
        quiet += not waves
        chains += max(waves - 1, 0)
        stack = LANES[move].stack
        changed = move in solution[:number] or position.walls[stack] != start.walls[stack]
        unseen += changed or move not in blocks.legal(start)
        position = turn.position
    size = (len(pieces(blocks.dump(start))) - 2) / 9
    return hardness(size, size, quiet / len(solution), chains, unseen / 2)


def _lacking(board: Board) -> dict[int, int]:
    """A block without an arrow can only be blown up, so its colour must be made up to three."""
    field = board.field
    fixed = {block for block, arrow in zip(field, board.arrows, strict=True) if arrow == EMPTY}
    counts = {colour: field.count(colour) for colour in fixed - set(BLANK)}
    return {colour: 3 - count for colour, count in counts.items() if count < 3}


def _fewest(board: Board) -> int:
    return 0 if board.field == BLANK else max(1, sum(_lacking(board).values()))


def _moves(board: Board, left: int) -> Iterator[tuple[str, Board]]:
    lacking = _lacking(board)
    to_spare = sum(lacking.values()) < left
    for lane, cell in shots(board):
        if to_spare or board.walls[lane.stack] in lacking:
            yield lane.name, fire(board, lane, cell, [])
