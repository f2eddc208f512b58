"""Search, hints, difficulty and new layouts for Marbles."""
