from typing import Any

from django.core.management import BaseCommand

from accounts.removal import remove_expired_sessions, remove_lost_guests


class Command(BaseCommand):
    help = "Remove expired sessions, and the guests whose cookie can no longer come back."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Expired sessions removed: {remove_expired_sessions()}")
        self.stdout.write(f"Guests removed: {remove_lost_guests()}")
