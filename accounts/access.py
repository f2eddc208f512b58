"""Which player a session stands for. Sockets ask when they open, and again while they stay open."""

from collections.abc import Collection

from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import Player
from accounts.visitors import GUEST_KEY

SIGN_INS_GROUP = "sign-ins"
"""Every process hears {"type": "recheck", "player": id} here when a player's sign-in may be over."""


def players_of(session_keys: Collection[str]) -> dict[str, int]:
    """The player's id for each session that is still good, in two queries."""
    sessions = Session.objects.filter(pk__in=session_keys, expire_date__gt=timezone.now())
    contents = {session.pk: session.get_decoded() for session in sessions}
    claims = {
        key: int(data.get(SESSION_KEY) or data.get(GUEST_KEY) or 0)
        for key, data in contents.items()
    }
    players = Player.objects.filter(is_active=True).only("password", "is_guest")
    found = players.in_bulk(claims.values())
    return {
        key: player.pk
        for key, claim in claims.items()
        if (player := found.get(claim))
        and (
            player.is_guest or contents[key].get(HASH_SESSION_KEY) == player.get_session_auth_hash()
        )
    }
