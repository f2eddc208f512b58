"""The engines alone: moves with their events and the next legal moves, on unseen games."""

import random
import time

from benchmarks import figures
from benchmarks.players import scripts, signed_in_player
from benchmarks.stage import Stage
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.rounds import log
from games.rounds.entry import UNDO
from games.rounds.referee import Referee


def run(stage: Stage, passes: int) -> None:
    figures.heading("Measure", "Threefall")
    for game in GAMES.values():
        rates = [_moves_a_second(game) for _ in range(passes)]
        figures.row(f"Engine, {game.title} moves a second", figures.spread(rates))


def _moves_a_second(game: Game) -> float:
    player, _ = signed_in_player()
    games = [
        ([Referee.of(round).position(log.head(round))], moves)
        for round, moves in scripts(player, game, 10_000, random.Random())
    ]
    played, started = 0, time.perf_counter()
    for line, moves in games:
        for move in moves:
            if move == UNDO:
                line.pop()
            else:
                line.append(game.engine.play(line[-1], move).position)
                game.engine.view(line[-1])
                played += 1
    return played / (time.perf_counter() - started)
