"""The browsers that a player is signed in on."""

import time
from datetime import UTC, datetime
from typing import NamedTuple

from django.http import HttpRequest

from accounts.models import Player
from accounts.notices import recheck_sockets
from accounts.sessions.store import SessionStore
from accounts.sessions.validity import players_of

VISIT_KEY = "visit"
SIGNED_IN_KEY = "signed_in_at"
RENEWAL_SECONDS = 24 * 60 * 60

# The first match wins: Edge also calls itself Chrome, Chrome Safari, and Android Linux.
_BROWSERS = {
    "Edg": "Edge",
    "OPR/": "Opera",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrome": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "ChromeOS",
    "Windows": "Windows",
    "Macintosh": "macOS",
    "Linux": "Linux",
}


class Visit(NamedTuple):
    """A device's latest visit, to within a day."""

    at: datetime
    browser: str
    address: str


def note_visit(request: HttpRequest) -> None:
    """Changing the session also renews it and its cookie."""
    browser = describe(request.headers.get("User-Agent", ""))
    request.session[VISIT_KEY] = [int(time.time()), browser, request.META.get("REMOTE_ADDR", "")]


def renew_if_due(request: HttpRequest) -> None:
    if time.time() - request.session.get(VISIT_KEY, [0])[0] >= RENEWAL_SECONDS:
        note_visit(request)


def describe(user_agent: str) -> str:
    browser = next((name for sign, name in _BROWSERS.items() if sign in user_agent), "A browser")
    system = next((name for sign, name in _SYSTEMS.items() if sign in user_agent), "")
    return f"{browser} on {system}" if system else browser


def visits_of(player: Player) -> dict[str, Visit]:
    """By session key, latest first, for the sessions that are still good."""
    sessions = dict(player.devices.order_by("-expire_date").values_list("pk", "session_data"))
    good = players_of(sessions)
    notes = {key: SessionStore().decode(data).get(VISIT_KEY) for key, data in sessions.items()}
    return {
        key: Visit(datetime.fromtimestamp(note[0], UTC), note[1], note[2])
        for key, note in notes.items()
        if note and key in good
    }


def sign_out(player: Player, but: str | None = None) -> None:
    """Everywhere, or everywhere but on the device with that session key."""
    player.devices.exclude(pk=but).delete()
    recheck_sockets(player.pk)
