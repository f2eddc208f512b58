"""The rules of every game, in plain Python. `engine` says what a game must provide."""
