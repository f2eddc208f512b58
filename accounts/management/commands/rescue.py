import secrets
from argparse import ArgumentParser
from typing import Any

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from accounts.models import Player
from accounts.sessions import devices
from accounts.signing_in.ways import Ways


class Command(BaseCommand):
    help = (
        "Remove a player's passkeys, authenticator app and recovery codes, and sign them out "
        "everywhere. If that leaves no way in, print a new password."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="The player's name, in any case.")
        parser.add_argument("--unlink", action="store_true", help="Unlink single sign-on as well.")

    def handle(self, *args: Any, name: str, unlink: bool, **options: Any) -> None:
        if not (name.isprintable() and (player := Player.objects.named(name).first())):
            raise CommandError(f"No player is named {name!r}.")
        with transaction.atomic():
            Authenticator.objects.filter(user=player).delete()
            if unlink:
                SocialAccount.objects.filter(user=player).delete()
            if (ways := Ways(player)).remain_without():
                had = {"their password": ways.password, "single sign-on": ways.links}
                way = " or ".join(words for words, has in had.items() if has)
            else:
                player.set_password(password := secrets.token_urlsafe(12))
                player.save(update_fields=["password"])
                way = f"this new password: {password}"
            devices.sign_out(player)
        self.stdout.write(f"{player} has no second step now, and signs in with {way}")
        if not player.is_active:
            self.stdout.write("The account is switched off, though. Tick Active in the admin.")
