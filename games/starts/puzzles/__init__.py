"""Puzzles: each game's bank, the ratings, and the choice of the next one."""
