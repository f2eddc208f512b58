from argparse import ArgumentParser
from typing import Any

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db.models import Exists, OuterRef


class Command(BaseCommand):
    help = (
        "Move players' links from a provider's old address to THREEFALL_OIDC_URL. "
        "Only for the same provider: another one's people would get these accounts."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("old_url", help="What THREEFALL_OIDC_URL was.")

    def handle(self, *args: Any, old_url: str, **options: Any) -> None:
        if not settings.OIDC:
            raise CommandError("Set THREEFALL_OIDC_URL to the provider's new address first.")
        new_url, old_url = settings.OIDC["url"], old_url.rstrip("/")
        older = SocialAccount.objects.exclude(provider=new_url)
        if old_url not in (known := set(older.values_list("provider", flat=True))):
            listed = ", ".join(sorted(known)) or "none"
            raise CommandError(f"No link is under that address. Old addresses: {listed}")
        left = older.filter(provider=old_url)
        taken = SocialAccount.objects.filter(provider=new_url).values("uid")
        linked_again = Exists(taken.filter(uid=OuterRef("uid"), user=OuterRef("user")))
        left.filter(linked_again).delete()
        self.stdout.write(f"Links moved: {left.exclude(uid__in=taken).update(provider=new_url)}")
        for link in left.select_related("user"):
            self.stdout.write(f"Not moved, as they have made a second account since: {link.user}")
