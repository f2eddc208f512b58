from typing import Any, cast

from django.core.cache import cache
from django.core.management import BaseCommand
from django.utils import timezone

from accounts.data.deletion import remove_expired_sessions, remove_lost_guests
from config.database.cache import DatabaseCache
from config.models import Receipt
from config.web.repeats import KEPT_FOR
from games.rounds import usage


class Command(BaseCommand):
    help = "Remove expired sessions, and the guests whose cookie can no longer come back."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Expired sessions removed: {remove_expired_sessions()}")
        self.stdout.write(f"Guests removed: {remove_lost_guests()}")
        Receipt.objects.filter(sent_at__lt=timezone.now() - KEPT_FOR).delete()
        usage.forget_the_lapsed()
        cast(DatabaseCache, cache).forget_the_expired()
