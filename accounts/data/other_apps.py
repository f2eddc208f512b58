"""What other apps hold about a player. Each says so through methods of its AppConfig."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Protocol, runtime_checkable

from django.apps import apps
from django.contrib.auth.base_user import AbstractBaseUser

Row = Mapping[str, object]
Tables = dict[str, Iterable[Row]]


@runtime_checkable
class Exports(Protocol):
    def export(self, player: AbstractBaseUser) -> Tables:
        """The app's part of the player's download. Each table is read once, row by row."""


@runtime_checkable
class HandsOver(Protocol):
    def hand_over(self, guest: AbstractBaseUser, account: AbstractBaseUser) -> None:
        """Give the guest's rows to the account. Any that are left are deleted with the guest."""


@runtime_checkable
class Erases(Protocol):
    def erase(self, player_ids: Collection[int]) -> Iterator[None]:
        """Delete what is too much for one transaction, yielding after each short one."""


@runtime_checkable
class Settles(Protocol):
    def settle(self, player: AbstractBaseUser) -> None:
        """Stores outcomes that are already decided, before a player is deleted or (de)activated."""


def tables_of(player: AbstractBaseUser) -> Tables:
    holders = [app for app in apps.get_app_configs() if isinstance(app, Exports)]
    return {name: rows for app in holders for name, rows in app.export(player).items()}


def hand_over(guest: AbstractBaseUser, account: AbstractBaseUser) -> None:
    for app in apps.get_app_configs():
        if isinstance(app, HandsOver):
            app.hand_over(guest, account)


def settle(player: AbstractBaseUser) -> None:
    for app in apps.get_app_configs():
        if isinstance(app, Settles):
            app.settle(player)


def erase(player_ids: Collection[int]) -> Iterator[None]:
    for app in apps.get_app_configs():
        if isinstance(app, Erases):
            yield from app.erase(player_ids)
