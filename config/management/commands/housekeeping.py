from typing import Any, cast

from django.core.cache import cache
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from accounts.data.deletion import remove_expired_sessions, remove_lost_guests, take_turns
from config.database.cache import DatabaseCache
from config.database.reindex import tighten_primary_key
from config.models import Receipt
from config.web.repeats import KEPT_FOR
from games.management import progress
from games.models import Move
from games.rounds import packing, usage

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

    def handle(self, *args: Any, idle_days: int, **options: Any) -> None:
        if not 0 <= idle_days <= MOST_IDLE_DAYS:
            raise CommandError(f"--idle-days must be from 0 to {MOST_IDLE_DAYS}.")
        self.stdout.write(f"Expired sessions removed: {remove_expired_sessions()}")
        self.stdout.write(f"Guests removed: {remove_lost_guests()}")
        Receipt.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR).delete()
        usage.forget_the_lapsed()
        cast(DatabaseCache, cache).forget_the_expired()
        self._pack(idle_days)

    def _pack(self, idle_days: int) -> None:
        outcome = packing.Outcome()

        def summary() -> str:
            return f"Rounds packed: {len(outcome.rounds)}. Moves packed: {outcome.moves}."

        slices = packing.pack_idle_rounds(idle_days, outcome)
        take_turns(progress.shown(slices, self.stderr, summary))
        self.stdout.write(summary())
        for round_id, cause in outcome.left_alone.items():
            self.stdout.write(f"Round {round_id} was left alone: {cause}")
        tighten_primary_key(Move)
