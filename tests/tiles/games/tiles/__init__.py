"""A toy game, written from docs/adding-a-game.md: flip neighbours until every tile is dark."""
