"""Signed-in players, and the games that they will play."""

import random
import secrets
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from django.conf import settings
from django.test import Client

from accounts.models import Player
from games.engine.game import Game
from games.models import Round
from games.rounds import log
from games.rounds.entry import UNDO
from games.rounds.referee import Referee
from games.starts.by_game import starts_of
from games.starts.opening import start_round

UNDO_SHARE = 0.1
MOVES_TRIED = 8


class Script(NamedTuple):
    round: Round
    moves: list[str]


def signed_in_player(**fields: Any) -> tuple[Player, str]:
    """A new account and its Cookie header."""
    player = Player.objects.create_user(f"bench-{secrets.token_hex(6)}", **fields)
    browser = Client()
    browser.force_login(player)
    name = settings.SESSION_COOKIE_NAME
    return player, f"{name}={browser.cookies[name].value}"


def casual_play(game: Game, position: Any, chance: random.Random) -> Iterator[str]:
    """To the end of the round: the best-scoring of a few random moves, or now and then an undo."""
    engine, past = game.engine, list[Any]()
    while legal := engine.view(position)["legal"]:
        if past and chance.random() < UNDO_SHARE:
            position = past.pop()
            yield UNDO
        else:
            tried = {
                move: engine.play(position, move) for move in chance.choices(legal, k=MOVES_TRIED)
            }
            move = max(tried, key=lambda move: tried[move].points)
            past.append(position)
            position = tried[move].position
            yield move


def new_round(player: Player, game: Game, chance: random.Random) -> Round:
    starts = [start for start in starts_of(game).picker.offered() if not start.is_for_beginners]
    return start_round(player, chance.choice(starts), seed=str(chance.random()))


def scripts(player: Player, game: Game, moves: int, chance: random.Random) -> list[Script]:
    """New rounds, each played to its end or for 100 moves, with so many moves in all."""
    found = []
    while moves:
        round = new_round(player, game, chance)
        start = Referee.of(round).position(log.head(round))
        line = list(islice(casual_play(game, start, chance), min(moves, 100)))
        found.append(Script(round, line))
        moves -= len(line)
    return found
