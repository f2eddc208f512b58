"""Starting a round."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone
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
    move_limit: int | None = None
    """A saved start has its own."""
    started_at: datetime | None = None
    """If not now."""
    rules_version: int | None = None
    """None for the start's own. A saved start has its own in any case."""


ORDINARY = Terms()


def start_round(player: Player, start: Start, terms: Terms = ORDINARY, seed: str = "") -> Round:
    """Rounds with the same start and `seed` (up to 64 characters) get the same draws."""
    return start_rounds({player: terms}, start, seed)[0]


@transaction.atomic(savepoint=False)
def start_rounds(players: Mapping[Player, Terms], start: Start, seed: str = "") -> list[Round]:
    """One each, in order, with the same few statements for any number."""
    if saved := start.saved and keep(start.saved):
        start, seed = replace(Start.from_saved(saved), title=start.title), saved.seed or seed
        if not start.game.rules_of(saved.rules_version):
            raise NoSuchStart(_("This site no longer has the rules of this round."))
    rounds = Round.objects.bulk_create(_unsaved(*each, start, seed) for each in players.items())
    openings = (Referee.of(each).opening(each.pk, start.setup, start.position) for each in rounds)
    Move.objects.bulk_create(Move(**opening._asdict()) for opening in openings)
    return rounds


def _unsaved(player: Player, terms: Terms, start: Start, seed: str) -> Round:
    terms = replace(
        terms,
        started_at=terms.started_at or timezone.now(),
        origin_url=terms.origin_url.removeprefix(settings.SUB_PATH),
        move_limit=start.saved.move_limit if start.saved else terms.move_limit,
        rules_version=(not start.saved and terms.rules_version) or start.rules_version,
    )
    round = Round(
        player=player,
        game_name=start.game.name,
        start_key=start.key,
        revision=start.revision,
        saved_start=start.saved,
        title_code=start.title.code,
        title_values=start.title.values,
        seed=seed or secrets.token_hex(16),
        **asdict(terms),
    )
    kinds.of_round(round).prepare(round)
    return round
