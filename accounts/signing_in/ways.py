"""The ways in which a player signs in. Nobody may take away their last one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.functional import cached_property

from accounts.models import Player


class Ways:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.password = player.has_usable_password()

    @cached_property
    def links(self) -> list[SocialAccount]:
        """Their links to the provider that is configured now."""
        if not settings.OIDC:
            return []
        return list(SocialAccount.objects.filter(user=self._player, provider=settings.OIDC["url"]))

    @property
    def passkeys(self) -> list[Authenticator]:
        return self._of_type(Authenticator.Type.WEBAUTHN)

    @property
    def app(self) -> Authenticator | None:
        return next(iter(self._of_type(Authenticator.Type.TOTP)), None)

    @property
    def has_second_step(self) -> bool:
        return bool(self.passkeys or self.app)

    @property
    def recovery_codes(self) -> list[str]:
        """Those that are still unused."""
        sets = self._of_type(Authenticator.Type.RECOVERY_CODES)
        return [code for codes in sets for code in codes.wrap().get_unused_codes()]

    def remain_without(self, *gone: Authenticator | SocialAccount, password: bool = False) -> bool:
        """An app and recovery codes are only second steps, so they do not count."""
        others = (way for way in (*self.links, *self.passkeys) if way not in gone)
        return (self.password and not password) or any(others)

    @cached_property
    def _authenticators(self) -> list[Authenticator]:
        return list(Authenticator.objects.filter(user=self._player).order_by("pk"))

    def _of_type(self, kind: str) -> list[Authenticator]:
        return [each for each in self._authenticators if each.type == kind]


@contextmanager
def locked_ways(player: Player) -> Iterator[Ways]:
    """Locks the player. Otherwise two requests could each remove one of the last two ways."""
    with transaction.atomic():
        yield Ways(Player.objects.locked(player))


def passkeys_work(request: HttpRequest) -> bool:
    """Browsers make them only in a secure context, and for a name: never for an IP address."""
    host = split_domain_port(request.get_host())[0]
    is_local = f".{host}".endswith(".localhost")
    return is_local or (request.is_secure() and not re.fullmatch(r"[\d.]+|\[.*", host))
