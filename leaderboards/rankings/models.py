from datetime import date

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from games.models import Result

ALL_TIME = date(1970, 1, 1)
"""Stands for a week in the rows that belong to none."""


class Listing(models.Model):
    """A player's agreement to be listed."""

    player = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="listing"
    )
    agreed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("listing"), _("listings")

    def __str__(self) -> str:
        return str(self.player)


def is_listed(player: Player | None) -> bool:
    return player is not None and Listing.objects.filter(player=player).exists()


class Strike(models.Model):
    """Staff have taken a result off the lists, and every other of its round with it."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True, related_name="strike")
    struck_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("strike"), _("strikes")

    def __str__(self) -> str:
        return str(self.pk)


class Best(models.Model):
    """A player's line in one table. It follows from results, so it can always be made again."""

    ORDER = ("major", "minor", "finished_at", "listing_id")
    """Lower is better in each, so that one index holds a whole table in order."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="bests", db_index=False)
    week = models.DateField(help_text="The Monday of the round's start, or ALL_TIME.")
    board = models.CharField(max_length=40)
    major = models.BigIntegerField()
    minor = models.BigIntegerField()
    finished_at = models.DateTimeField()
    # No foreign key: checking one would lock results that a deletion may hold, and so deadlock.
    result_id = models.BigIntegerField(null=True, help_text="None in a total over levels.")
    progress = models.PositiveIntegerField()
    score = models.PositiveBigIntegerField()
    moves = models.PositiveIntegerField()
    undos = models.PositiveIntegerField()

    class Meta:
        verbose_name, verbose_name_plural = _("best"), _("bests")
        constraints = [
            models.UniqueConstraint(fields=["listing", "week", "board"], name="best_once")
        ]
        indexes = [
            models.Index(
                fields=["week", "board", "major", "minor", "finished_at", "listing"],
                name="best_in_order",
            )
        ]

    def __str__(self) -> str:
        return f"{self.listing_id}, {self.board}"


class Bookmark(models.Model):
    """The one row that says how far the bests have caught up. Whoever writes bests locks it."""

    last_result = models.BigIntegerField()
    gaps = models.JSONField(
        default=list, help_text="Ids passed over that may yet commit: [first, last, until ms]."
    )
    levels = models.JSONField(default=list, help_text="The boards that totals add up.")
    retotal_after = models.BigIntegerField(
        null=True, help_text="Totals of later players still add up other levels."
    )
    week = models.DateField(null=True, help_text="The bests of earlier weeks may be missing.")

    class Meta:
        verbose_name, verbose_name_plural = _("bookmark"), _("bookmarks")

    def __str__(self) -> str:
        return str(self.last_result)


class ReviewedResult(Result):
    """Gives results a page in this app's part of the admin."""

    class Meta:
        proxy = True
        verbose_name, verbose_name_plural = _("result"), _("results")
        default_permissions = ("view", "change")
