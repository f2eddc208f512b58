"""Which player a session stands for. Sockets ask when they open, and again while they stay open."""

from collections.abc import Collection
from functools import lru_cache

from django.conf import settings
from django.utils import timezone

from accounts.models import Device, Player
from accounts.notices import SIGN_INS_GROUP

__all__ = ["SIGN_INS_GROUP", "players_of"]


def players_of(session_keys: Collection[str]) -> dict[str, int]:
    """The player's id for each session that is still good, in one query."""
    rows = Device.objects.filter(
        pk__in=session_keys, expire_date__gt=timezone.now(), player__is_active=True
    ).values_list("pk", "player_id", "auth_hash", "player__is_guest", "player__password")
    return {
        key: player_id
        for key, player_id, auth_hash, is_guest, password in rows
        if (settings.GUESTS if is_guest else auth_hash == _auth_hash(password))
    }


@lru_cache(maxsize=20_000)
def _auth_hash(password: str) -> str:
    return Player(password=password).get_session_auth_hash()
