"""Everything stored about a player, streamed as one JSON document."""

from collections.abc import Iterator
from itertools import islice

import orjson
from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.db.models import F
from django.db.models.fields.json import KT

from accounts import preferences
from accounts.data.other_apps import Tables, tables_of
from accounts.models import Player
from accounts.sessions import devices
from plumbing.streaming import PacedResponse

ROWS_PER_CHUNK = 2000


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
        "single_sign_on": SocialAccount.objects.filter(user=player).values(
            "provider",
            subject=F("uid"),
            name=KT("extra_data__name"),
            linked_at=F("date_joined"),
            last_used_at=F("last_login"),
        ),
        # Never the rest of `data`, which holds the keys that codes are made from.
        "authenticators": Authenticator.objects.filter(user=player)
        .order_by("pk")
        .values("type", "created_at", "last_used_at", name=KT("data__name")),
        "devices": [visit._asdict() for visit in devices.visits_of(player).values()],
    }
    yield b'{"player":' + orjson.dumps(profile)
    for name, table in (own | tables_of(player)).items():
        yield b",\n" + orjson.dumps(name) + b":["
        rows, separator = iter(table), b"\n"
        while lines := [*map(orjson.dumps, islice(rows, ROWS_PER_CHUNK))]:
            yield separator + b",\n".join(lines)
            separator = b",\n"
        yield b"]"
    yield b"}\n"
