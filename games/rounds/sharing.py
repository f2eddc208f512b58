"""A round's watch link."""

import secrets

from games.models import Round
from games.rounds.notices import recheck_round


def turn_on(round: Round) -> None:
    """A link that exists stays, so a second tab cannot break the one already sent."""
    unshared = Round.objects.filter(pk=round.pk, watch_token=None)
    unshared.update(watch_token=secrets.token_urlsafe(18), shared_as_guest=False)
    round.refresh_from_db(fields=["watch_token", "shared_as_guest"])


def revoke(round: Round) -> None:
    round.watch_token = None
    round.save(update_fields=["watch_token"])
    recheck_round(round.pk)


def watched_by(token: str) -> Round | None:
    shared = Round.objects.filter(watch_token=token, player__is_active=True)
    round = shared.select_related("player").first()
    return round if round and not round.sealed else None
