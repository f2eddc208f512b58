"""Starting a round."""

import secrets
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import Player
from games.models import Move, Purpose, Round
from games.rounds.referee import Referee
from games.starts import kinds
from games.starts.base import NoSuchStart, Start
from games.starts.saved import keep


@dataclass(frozen=True)
class Terms:
    """How a round is played, in a competition, a run or a test play."""

    purpose: Purpose = Purpose.PLAY
    deadline: datetime | None = None
    undo_allowed: bool = True
    hints_allowed: bool = True
    origin_url: str = ""
    run_id: int | None = None
    rules_version: int | None = None
    """None for the start's own. A saved start has its own in any case."""


ORDINARY = Terms()


@transaction.atomic(savepoint=False)
def start_round(player: Player, start: Start, terms: Terms = ORDINARY, seed: str = "") -> Round:
    """Rounds with the same start and `seed` (up to 64 characters) get the same draws."""
    if saved := start.saved and keep(start.saved):
        start = replace(Start.from_saved(saved), title=start.title)
        seed, terms = saved.seed or seed, replace(terms, rules_version=None)
        if not start.game.rules_of(saved.rules_version):
            raise NoSuchStart(_("This site no longer has the rules of this round."))
    terms = replace(
        terms,
        origin_url=terms.origin_url.removeprefix(settings.SUB_PATH),
        rules_version=terms.rules_version or start.rules_version,
    )
    round = Round(
        player=player,
        game_name=start.game.name,
        start_key=start.key,
        revision=start.revision,
        saved_start=saved,
        move_limit=saved.move_limit if saved else None,
        title_code=start.title.code,
        title_values=start.title.values,
        seed=seed or secrets.token_hex(16),
        **asdict(terms),
    )
    kinds.of_round(round).prepare(round)
    round.save(force_insert=True)
    opening = Referee.of(round).opening(round.pk, start.setup, start.position)
    Move.objects.create(**opening._asdict())
    return round
