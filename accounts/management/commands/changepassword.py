from typing import Any

from django.contrib.auth.management.commands import changepassword

from accounts.models import Player


class Command(changepassword.Command):
    help = "Set a player's password, and sign them out everywhere. The name may be in any case."

    def handle(self, *args: Any, **options: Any) -> str | None:
        if player := Player.objects.named(options["username"] or "").first():
            options["username"] = player.username
        return super().handle(*args, **options)
