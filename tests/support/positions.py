"""Seeded layouts and games, for the tests of the rules and the solver."""

from random import Random

from games.blocks.rules import blocks
from games.marbles.rules import marbles
from games.marbles.rules.board import from_text, matches

LAYOUT = "RGBYPRG/BYPRGBY/PRGBYPR/GBY.RGB/YPRGBYP/RGBYPRG/BYPRGBY"
"""Fit to be a level, and none of the shipped ones."""
HEART = "......./.RG.BR./GBRBGBR/BRGGRGB/.GBRBR./..RGG../...B..."
"""27 marbles in three colours, over the centre. Fit for any pack but the first."""


def random_layout(chance):
    """Any start that obeys M1 and has three or more of each colour."""
    while True:
        cells = "".join(chance.choices("RGBYP", k=48))
        cells = f"{cells[:24]}.{cells[24:]}"
        layout = "/".join(cells[start : start + 7] for start in range(0, 49, 7))
        if min(map(layout.count, "RGBYP")) >= 3 and not matches(from_text(layout)):
            return layout


def careless_marbles(chance, layout=None, longest=120):
    """Yields (position, move, turn) for a player who grabs most pops and wastes rainbows."""
    position = marbles.start(layout or random_layout(chance))
    for _ in range(longest):
        if not (legal := marbles.legal(position)):
            return
        if chance.random() > 0.06:
            legal = [move for move in legal if "rainbow" not in move]
        tried = chance.sample(legal, min(len(legal), 20))
        move = next((move for move in tried if marbles.play(position, move).points), tried[0])
        yield position, move, (turn := marbles.play(position, move))
        position = turn.position


def careless_blocks(chance, colours, seed, longest=150):
    """Yields (position, move, turn) for a player who looks at a few shots and takes the best."""
    position = blocks.start(str(colours), seed)
    for _ in range(longest):
        if not (legal := blocks.legal(position)):
            return
        tried = chance.sample(legal, min(len(legal), 8))
        move = max(tried, key=lambda move: blocks.play(position, move).points)
        yield position, move, (turn := blocks.play(position, move))
        position = turn.position


def losing_line(layout):
    """Careless moves, up to the one after which counting shows that the board is lost."""
    chance = Random(1)
    while True:
        moves = []
        for _, move, turn in careless_marbles(chance, layout):
            moves.append(move)
            if marbles.view(turn.position)["stranded"] and not marbles.over(turn.position):
                return moves
