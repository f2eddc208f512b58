"""The session engine: Django's database sessions, kept in `Device` rows."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import SessionBase, UpdateError
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import Device
from accounts.notices import recheck_sockets

GUEST_KEY = "guest"
NOBODYS_AGE = timedelta(days=1)
"""The lifetime of a session that holds only an unfinished sign-in."""
SHARED_COOKIE = "sessionid"
"""Django's default name, which other sites on the host may use too. Release 1.0 used it."""


def session_key_in(cookies: Mapping[str, str]) -> str:
    key = cookies.get(settings.SESSION_COOKIE_NAME) or cookies.get(SHARED_COOKIE, "")
    return key if key.isalnum() else ""


def player_named_in(session: SessionBase | Mapping[str, Any]) -> int | None:
    """The player's id. `accounts.sessions.validity` checks whether the session is still valid."""
    named = session.get(SESSION_KEY) or session.get(GUEST_KEY)
    return int(named) if named else None


def unexpired() -> QuerySet[Device]:
    """A guest's session lasts until housekeeping removes it, so a wrong clock cannot end it."""
    is_a_guests = Q(player__isnull=False, auth_hash="")
    return Device.objects.filter(is_a_guests | Q(expire_date__gt=timezone.now()))


class SessionStore(db.SessionStore):
    is_unknown = False
    """Whether the database lacks the session that the cookie names."""

    @classmethod
    def get_model_class(cls) -> type[Device]:
        return Device

    def load(self) -> dict[str, Any]:
        if device := unexpired().filter(pk=self.session_key).first():
            return self.decode(device.session_data)
        self.is_unknown = True
        return super().load()  # It finds none either, and drops the key that the client sent.

    def create_model_instance(self, data: dict[str, Any]) -> Device:
        device = super().create_model_instance(data)
        assert isinstance(device, Device)
        device.player_id = player_named_in(data)
        device.auth_hash = data.get(HASH_SESSION_KEY, "")
        if not device.player_id:
            device.expire_date = timezone.now() + NOBODYS_AGE
        return device

    def save(self, must_create: bool = False) -> None:
        """Django's own method mistakes an outage for a deleted session, and answers 400."""
        if must_create or not self.session_key:
            return super().save(must_create)
        device = self.create_model_instance(dict(self.items()))
        fields = ("session_data", "expire_date", "player_id", "auth_hash")
        if not Device.objects.filter(pk=device.pk).update(**{f: vars(device)[f] for f in fields}):
            raise UpdateError
        return None

    def delete(self, session_key: str | None = None) -> None:
        """Signing out ends here, and so does the change of key on signing in."""
        key = session_key or self.session_key
        for device in Device.objects.filter(pk=key) if key else ():
            device.delete()
            if device.player_id:
                recheck_sockets(device.player_id)
