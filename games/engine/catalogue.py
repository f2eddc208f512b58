"""The games on offer, by name."""

from importlib import import_module

from games import INSTALLED
from games.engine.game import Game

_games: list[Game] = [import_module(f"{package}.game").GAME for package in INSTALLED]
GAMES = {game.name: game for game in _games}
