"""The browsers that a player is signed in on."""

import time
from datetime import UTC, datetime
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.utils.translation import gettext as _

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
    """With its system, in the reader's language."""
    address: str


def note_visit(request: HttpRequest) -> None:
    """Changing the session also renews it and its cookie."""
    agent, address = request.headers.get("User-Agent", ""), request.META.get("REMOTE_ADDR", "")
    if getattr(request, "scope", {}).get("address_is_made_up"):  # See config.server.forwarding.
        address = ""
    browser, system = _first_in(agent, _BROWSERS), _first_in(agent, _SYSTEMS)
    request.session[VISIT_KEY] = [int(time.time()), browser, address, system]


def renew_if_due(request: HttpRequest) -> None:
    if abs(time.time() - request.session.get(VISIT_KEY, [0])[0]) >= RENEWAL_SECONDS:
        note_visit(request)


def _first_in(user_agent: str, names: dict[str, str]) -> str:
    return next((name for sign, name in names.items() if sign in user_agent), "")


def _read(note: list[Any]) -> Visit:
    # Format 1 stored an English phrase here. The session's next renewal replaces it.
    if len(note) == 3:
        browser, _on, system = note[1].removeprefix("A browser").partition(" on ")
        note = [note[0], browser, note[2], system]
    at, browser, address, system = note
    return Visit(datetime.fromtimestamp(at, UTC), _describe(browser, system), address)


def _describe(browser: str, system: str) -> str:
    if browser and system:
        # Translators: Such as “Chrome on Android”.
        return _("%(browser)s on %(system)s") % {"browser": browser, "system": system}
    if system:
        return _("A browser on %(system)s") % {"system": system}
    return browser or _("A browser")


def visits_of(player: Player) -> dict[str, Visit]:
    """By session key, latest first, for the sessions that are still good."""
    sessions = dict(player.devices.order_by("-expire_date").values_list("pk", "session_data"))
    good = players_of(sessions)
    notes = {key: SessionStore().decode(data).get(VISIT_KEY) for key, data in sessions.items()}
    return {key: _read(note) for key, note in notes.items() if note and key in good}


def sign_out(player: Player, but: str | None = None) -> None:
    """Everywhere, or everywhere but on the device with that session key."""
    player.devices.exclude(pk=but).delete()
    recheck_sockets(player.pk)
