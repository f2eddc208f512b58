"""What `games` asks of apps such as competitions. Their AppConfig implements `Organiser`."""

from collections.abc import Collection, Iterator
from datetime import date, datetime
from typing import Protocol, runtime_checkable

from django.apps import apps

from games.engine.game import Game


@runtime_checkable
class Organiser(Protocol):
    def early_deadlines(self, round_ids: Collection[int]) -> dict[int, datetime]:
        """The new deadline of each of these finished rounds whose race will end early."""

    def keeps_secret(self, layout: str) -> bool:
        """Whether players must not see this layout yet."""

    def seeds_in_play(self) -> Collection[str]:
        """Those on which someone is still competing."""

    def daily_begins(self, game: Game, day: date) -> None:
        """Someone begins a round of today's daily."""


def _organisers() -> Iterator[Organiser]:
    return (app for app in apps.get_app_configs() if isinstance(app, Organiser))


def early_deadlines(round_ids: Collection[int]) -> dict[int, datetime]:
    asked = _organisers() if round_ids else ()
    return {key: end for app in asked for key, end in app.early_deadlines(round_ids).items()}


def is_secret(layout: str) -> bool:
    return any(app.keeps_secret(layout) for app in _organisers())


def seeds_in_play() -> set[str]:
    return {seed for app in _organisers() for seed in app.seeds_in_play()}


def daily_begins(game: Game, day: date) -> None:
    for app in _organisers():
        app.daily_begins(game, day)
