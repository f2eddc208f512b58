"""Marbles: shift rows on a 7 × 7 board and pop triples (rules M1 to M9)."""

from games.marbles.rules.engine import MARBLES, RAINBOWS, Marbles, Position

marbles = Marbles()

__all__ = ["MARBLES", "RAINBOWS", "Position", "marbles"]
