"""What a round can begin from: a level, a board, a daily or a puzzle. See `kinds.py`."""
