"""Blocks: fire blocks from the walls of a 10 × 10 field and blow up groups (rules B1 to B10)."""

from games.blocks.rules.engine import COLOUR_COUNTS, Blocks, Position

blocks = Blocks()

__all__ = ["COLOUR_COUNTS", "Position", "blocks"]
