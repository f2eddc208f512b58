"""What every entrant starts from."""

import threading

from django.db import connection
from django.utils import timezone

from games.starts.marbles.jobs import NoAnswer, in_worker
from games.starts.marbles.proof import proven_layout
from games.starts.marbles.reader import BadLayout
from games.starts.opening import Opening
from leaderboards.competitions.models import Competition, new_secret

_generating = threading.Lock()


class NotNow(Exception):
    """A request that changed nothing. The message is for the player."""


def fresh_layout() -> str:
    """Proven, and unguessable. It takes about a second, so never call it in a transaction."""
    try:
        return in_worker(proven_layout, new_secret()).layout
    except (NoAnswer, BadLayout):
        raise NotNow("The layout is not ready yet. Try again in a moment.") from None


def is_in_use(layout: str) -> bool:
    """By a competition that is still to end."""
    return Competition.objects.filter(
        setup=layout, final=False, ends_at__gt=timezone.now()
    ).exists()


def opening_of(competition: Competition) -> Opening:
    """Generates the layout if this is its first use. Raises NotNow."""
    if not competition.setup:
        _generate(competition)
    game, setup = competition.kind, competition.setup
    return Opening(game, setup, competition.title, int(setup) if game.choices else 0)


def _generate(competition: Competition) -> None:
    if not connection.in_atomic_block:
        connection.close()  # A crowd waiting here at midnight must not hold the whole pool.
    with _generating:
        # Of several processes, the first to store its layout decides for all.
        if (lacking := Competition.objects.filter(pk=competition.pk, setup="")).exists():
            lacking.update(setup=fresh_layout())
    competition.refresh_from_db(fields=["setup"])
