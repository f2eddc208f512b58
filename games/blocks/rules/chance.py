"""Every draw of a Blocks round (B8, B10).

Draws are keyed hashes of what they are for. A seed therefore means the same in every version of
Python, and the blocks that a player has seen say nothing about the ones to come.
"""

from hashlib import blake2b
from itertools import count

from games.blocks.rules.field import BLANK, DEPTH, SIZE, STRIDE, WALLS, groups

LARGEST_DEAL = 64
MOST_OF_A_COLOUR = 22
"""Keeps a deal without a ready group easy to find, however the draws fall."""


def _draw(seed: str, purpose: str, choices: int) -> int:
    digest = blake2b(purpose.encode(), key=seed.encode(), digest_size=8).digest()
    return int.from_bytes(digest) % choices


def _colour(seed: str, purpose: str, colours: int) -> int:
    return ord("0") + _draw(seed, purpose, colours)


def refill(seed: str, colours: int, shots: int) -> int:
    """The next block on show after so many shots."""
    return _colour(seed, f"refill {shots}", colours)


def walls(seed: str, colours: int) -> bytes:
    return b"/".join(
        bytes(_colour(seed, f"wall {stack} {layer}", colours) for layer in range(DEPTH))
        for stack in range(len(WALLS) * SIZE)
    )


def deal(seed: str, colours: int, level: int) -> bytes:
    """The field that a level starts with."""
    blocks = _blocks(seed, colours, min(colours + level - 1, LARGEST_DEAL))
    numbers = count()

    def pick(cells: list[int]) -> int:
        return cells[_draw(seed, f"place {level} {next(numbers)}", len(cells))]

    area = _area(len(blocks))
    field, free = bytearray(BLANK), area.copy()
    for block in blocks:
        field[cell := pick(free)] = block
        free.remove(cell)
    while ready := groups(field):
        one, other = pick(ready[0]), pick(area)
        field[one], field[other] = field[other], field[one]
    return bytes(field)


def _blocks(seed: str, colours: int, size: int) -> list[int]:
    """One of each colour, then the same extra blocks in the same order at every level."""
    blocks = [ord("0") + colour for colour in range(colours)]
    extras = (_colour(seed, f"extra {number}", colours) for number in count())
    while len(blocks) < size:
        if blocks.count(block := next(extras)) < MOST_OF_A_COLOUR:
            blocks.append(block)
    return blocks


def _area(size: int) -> list[int]:
    """The middle 4 × 4, 6 × 6 or 8 × 8 cells: the smallest that the deal at most half fills."""
    margin = 3 if size <= 8 else 2 if size <= 18 else 1
    span = range(margin, SIZE - margin)
    return [row * STRIDE + column for row in span for column in span]
