from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils import timezone

from accounts.data.deletion import remove_expired_sessions, remove_lost_guests
from config.database import sqlite
from config.database.reindex import tighten_primary_key
from config.operations import clock
from config.web import repeats
from games.models import Move
from games.rounds import packing
from plumbing import progress, rate_limits
from plumbing.paging import run_with_pauses

MOST_IDLE_DAYS = 36_500


class Command(BaseCommand):
    help = "Remove expired sessions and the guests who cannot come back, and pack idle rounds."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--idle-days",
            type=int,
            default=packing.IDLE_DAYS,
            metavar="N",
            help="pack the rounds that have been idle for so many days (default: %(default)s)",
        )
        parser.add_argument(
            "--trust-clock",
            action="store_true",
            help="the clock is right, though it has jumped or the site has been off",
        )

    def handle(self, *args: Any, idle_days: int, trust_clock: bool, **options: Any) -> None:
        if not 0 <= idle_days <= MOST_IDLE_DAYS:
            raise CommandError(f"--idle-days must be from 0 to {MOST_IDLE_DAYS}.")
        if trust_clock:
            clock.trust()
        if ends := clock.doubt_ends(clock.read()):
            self.stdout.write(
                "The clock has jumped, or the site has been off. Sessions that expired meanwhile "
                f"stay until {ends:%Y-%m-%d %H:%M} UTC. If the clock is right, add --trust-clock."
            )
        removed = remove_expired_sessions(clock.surely_past())
        self.stdout.write(f"Expired sessions removed: {removed}")
        self.stdout.write(f"Guests removed: {remove_lost_guests()}")
        repeats.lapsed().delete()
        rate_limits.forget_the_lapsed()
        _purge_the_cache()
        self._pack(idle_days)

    def _pack(self, idle_days: int) -> None:
        outcome = packing.Outcome()

        def summary() -> str:
            return f"Rounds packed: {len(outcome.rounds)}. Moves packed: {outcome.moves}."

        slices = packing.pack_idle_rounds(idle_days, outcome)
        run_with_pauses(progress.shown(slices, self.stderr, summary))
        self.stdout.write(summary())
        for round_id, cause in outcome.left_alone.items():
            self.stdout.write(f"Round {round_id} was left alone: {cause}")
        tighten_primary_key(Move)
        run_with_pauses(sqlite.give_back_free_pages())


def _purge_the_cache() -> None:
    """Django removes expired entries only when the table is full."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        cursor.execute(
            f"DELETE FROM {settings.CACHES['default']['LOCATION']} WHERE expires < %s", [now]
        )
