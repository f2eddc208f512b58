"""Everything held about a player, as one JSON document that is never whole in memory."""

from collections.abc import Iterator
from itertools import islice

import orjson
from allauth.account.models import EmailAddress

from accounts import preferences
from accounts.data.other_apps import Tables, tables_of
from accounts.data.streaming import PacedResponse
from accounts.models import Player
from accounts.sessions import devices

ROWS_PER_CHUNK = 500


class Download(PacedResponse):
    def __init__(self, player: Player) -> None:
        super().__init__(_document(player), content_type="application/json")
        self["Content-Disposition"] = 'attachment; filename="threefall-data.json"'


def _document(player: Player) -> Iterator[bytes]:
    profile = {
        "name": None if player.is_guest else player.username,
        "email": player.email,
        "guest": player.is_guest,
        "joined_at": player.date_joined,
        "signed_in_at": player.last_login,
        "preferences": preferences.defaults() | player.preferences,
    }
    own: Tables = {
        "email_addresses": EmailAddress.objects.filter(user=player).values("email", "verified"),
        "devices": [visit._asdict() for visit in devices.visits_of(player).values()],
    }
    yield b'{"player":' + orjson.dumps(profile)
    for name, table in (own | tables_of(player)).items():
        yield b",\n" + orjson.dumps(name) + b":["
        rows, separator = iter(table), b"\n"
        while lines := [orjson.dumps(row) for row in islice(rows, ROWS_PER_CHUNK)]:
            yield separator + b",\n".join(lines)
            separator = b",\n"
        yield b"]"
    yield b"}\n"
