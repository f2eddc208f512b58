"""Starting a round."""

import secrets
from dataclasses import asdict, dataclass
from datetime import datetime

from django.db import transaction

from accounts.models import Player
from games.models import Move, Purpose, Round
from games.rounds.referee import Referee
from games.starts.base import Start


@dataclass(frozen=True)
class Terms:
    """How `games` enforces a competition or a test play without knowing of either."""

    purpose: Purpose = Purpose.PLAY
    deadline: datetime | None = None
    undo_allowed: bool = True
    hints_allowed: bool = True
    origin_url: str = ""
    rules_version: int | None = None
    """None for today's."""


ORDINARY = Terms()


@transaction.atomic(savepoint=False)
def start_round(player: Player, start: Start, terms: Terms = ORDINARY, seed: str = "") -> Round:
    """Rounds with the same start and `seed` (up to 64 characters) get the same draws."""
    round = Round.objects.create(
        player=player,
        game_name=start.game.name,
        start_key=start.key,
        revision=start.revision,
        title_code=start.title.code,
        title_values=start.title.values,
        seed=seed or secrets.token_hex(16),
        **asdict(terms) | {"rules_version": terms.rules_version or start.game.engine.version},
    )
    opening = Referee.of(round).opening(round.pk, start.setup, start.position)
    Move.objects.create(**opening._asdict())
    return round
