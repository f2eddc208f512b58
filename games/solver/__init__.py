"""Search, in plain Python on the engines of `games.rules`: solutions, difficulty and hints."""
