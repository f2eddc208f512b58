"""Whether a session is still valid, and for which player.

It is valid until it expires, as long as its player is active. A guest's session also needs guest
play to be on. An account's session ends when its password changes.
"""

from collections.abc import Collection
from functools import lru_cache

from django.conf import settings
from django.http import HttpRequest

from accounts.models import Player
from accounts.sessions.store import GUEST_KEY, player_named_in, unexpired


def player_of(request: HttpRequest) -> Player | None:
    """For a page. Django has already checked the expiry, and an account's password."""
    if isinstance(request.user, Player):
        return request.user
    if not settings.GUESTS or not (guest_id := request.session.get(GUEST_KEY)):
        return None
    known: dict[int, Player | None] = vars(request).setdefault("_guests", {})
    if guest_id not in known:
        known[guest_id] = Player.objects.filter(pk=guest_id, is_guest=True, is_active=True).first()
    return known[guest_id]


def vouch_for(request: HttpRequest, guest: Player) -> None:
    """Saves `player_of` its query, for a guest whom this request has created."""
    vars(request)["_guests"] = {guest.pk: guest}


def is_switched_off(request: HttpRequest) -> bool:
    return Player.objects.filter(pk=player_named_in(request.session) or 0, is_active=False).exists()


def players_of(session_keys: Collection[str]) -> dict[str, int]:
    """The player of each valid session, in one query. Open sockets check this repeatedly."""
    sessions = unexpired().filter(pk__in=session_keys, player__is_active=True)
    rows = sessions.values_list(
        "pk", "player_id", "auth_hash", "player__is_guest", "player__password"
    )
    return {
        key: player_id
        for key, player_id, auth_hash, is_guest, password in rows
        if (settings.GUESTS if is_guest else auth_hash == _auth_hash(password))
    }


@lru_cache(maxsize=20_000)
def _auth_hash(password: str) -> str:
    return Player(password=password).get_session_auth_hash()
