"""Starting a round."""

import secrets
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Player
from games.models import Kind, Move, Purpose, Round, SavedStart
from games.models.rounds import RoundQuerySet
from games.rounds.referee import Referee
from games.starts.base import NoSuchStart, Start
from games.starts.saved import keep


@dataclass(frozen=True)
class Terms:
    """How `games` enforces a competition or a test play without knowing of either."""

    purpose: Purpose = Purpose.PLAY
    deadline: datetime | None = None
    undo_allowed: bool = True
    hints_allowed: bool = True
    origin_url: str = ""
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
    if is_puzzle := bool(saved and saved.kind == Kind.PUZZLE):
        terms = replace(terms, purpose=Purpose.PUZZLE)
    is_first_try = is_puzzle and _claim_first_try(
        Round.objects.filter(player=player, saved_start=saved)
    )
    terms = replace(
        terms,
        origin_url=terms.origin_url.removeprefix(settings.SUB_PATH),
        rules_version=terms.rules_version or start.rules_version,
    )
    round = Round.objects.create(
        player=player,
        game_name=start.game.name,
        start_key=start.key,
        revision=start.revision,
        saved_start=saved,
        move_limit=saved.move_limit if saved else None,
        awaits_rating=is_first_try,
        on_its_day=_is_on_its_day(saved, terms),
        title_code=start.title.code,
        title_values=start.title.values,
        seed=seed or secrets.token_hex(16),
        **asdict(terms),
    )
    opening = Referee.of(round).opening(round.pk, start.setup, start.position)
    Move.objects.create(**opening._asdict())
    return round


def _is_on_its_day(saved: SavedStart | None, terms: Terms) -> bool:
    """A daily competition keeps its hours, even if the site's time zone has changed since."""
    if not (saved and saved.day):
        return False
    return terms.purpose == Purpose.COMPETITION or saved.day == timezone.localdate()


def _claim_first_try(earlier: RoundQuerySet) -> bool:
    """To have opened a puzzle is not yet to have tried it."""
    if earlier.begun().exists():
        return False
    earlier.update(awaits_rating=False)
    return True
