"""Everything held about a player, as one JSON document that is written while it is sent."""

from collections.abc import AsyncIterator, Iterator
from itertools import islice

import orjson
from allauth.account.models import EmailAddress
from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse

from accounts import devices, preferences
from accounts.holdings import Tables, tables_of
from accounts.models import Player

ROWS_PER_CHUNK = 500


class Download(StreamingHttpResponse):
    def __init__(self, player: Player) -> None:
        super().__init__(_document(player), content_type="application/json")
        self["Content-Disposition"] = 'attachment; filename="threefall-data.json"'

    async def __aiter__(self) -> AsyncIterator[bytes]:
        """Under ASGI, Django would read the whole of a plain iterator before sending any of it."""
        chunks = iter(self)
        while (chunk := await sync_to_async(lambda: next(chunks, None))()) is not None:
            yield chunk


def _document(player: Player) -> Iterator[bytes]:
    profile = {
        "name": None if player.is_guest else player.username,
        "email": player.email,
        "guest": player.is_guest,
        "joined_at": player.date_joined,
        "signed_in_at": player.last_login,
        "preferences": preferences.DEFAULTS | player.preferences,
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
