INSTALLED = ["games.marbles", "games.blocks"]
"""A package for each game, in the order in which pages offer them. See docs/adding-a-game.md."""
