"""The threads on which live rounds reach the database."""

from plumbing.batches import Worker

MOVES = Worker("moves")
"""For the path of a move alone, so that nothing else can delay one."""
BACKGROUND = Worker("background")
