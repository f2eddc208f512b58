"""Starting a round."""

import secrets
from dataclasses import asdict, dataclass
from datetime import datetime

from django.db import transaction

from accounts.models import Player
from games.catalogue import GAMES, Game
from games.models import Level, Move, Purpose, Revision, Round
from games.rounds.referee import Referee


class NoSuchOpening(ValueError):
    """The message tells the player what can be chosen."""


@dataclass(frozen=True)
class Opening:
    """What a round starts from."""

    game: Game
    setup: str
    """For the engine: a layout, or a number of colours."""
    title: str
    variant: int = 0
    revision: Revision | None = None


@dataclass(frozen=True)
class Terms:
    """How `games` enforces a competition or a test play without knowing of either."""

    purpose: Purpose = Purpose.PLAY
    deadline: datetime | None = None
    undo_allowed: bool = True
    hints_allowed: bool = True
    origin_url: str = ""


ORDINARY = Terms()


def opening_for(game: Game, choice: str, level_id: str = "") -> Opening:
    """`choice` is the value of the game's form field: a level's number, or a colour count.

    Levels may be renumbered while a page is open, so pages add the level's id, which then decides.
    """
    number = _whole(choice)
    if game.choices:
        if number not in game.choices:
            raise NoSuchOpening(f"Choose {game.choices[0]} to {game.choices[-1]} {game.option}.")
        return Opening(game, str(number), f"{number} {game.option}", number)
    levels = Level.objects.published()
    level = (
        levels.filter(pk=_whole(level_id)) if level_id else levels.filter(number=number)
    ).first()
    if not level or not level.current:
        raise NoSuchOpening("There is no such level.")
    return Opening(game, level.current.layout, str(level), level.pk, level.current)


def _whole(text: str) -> int:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 18 else -1


def game_named(name: str) -> Game:
    if name not in GAMES:
        raise NoSuchOpening(f"Choose a game: {' or '.join(GAMES)}.")
    return GAMES[name]


@transaction.atomic(savepoint=False)
def start_round(player: Player, opening: Opening, terms: Terms = ORDINARY, seed: str = "") -> Round:
    """Rounds with the same opening and `seed` (up to 64 characters) get the same draws."""
    round = Round.objects.create(
        player=player,
        game=opening.game.name,
        variant=opening.variant,
        revision=opening.revision,
        title=opening.title,
        seed=seed or secrets.token_hex(16),
        rules_version=opening.game.engine.version,
        **asdict(terms),
    )
    Move.objects.create(**Referee.of(round).opening(round.pk, opening.setup)._asdict())
    return round
