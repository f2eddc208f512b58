from datetime import timedelta

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

OVERDUE_AFTER = timedelta(hours=26)


class Receipt(models.Model):
    """The latest form that a browser has sent, with its answer. See `config.web.repeats`."""

    form = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of it all.")
    sender = models.CharField(max_length=64, help_text="The CSRF cookie that it came with.")
    sender_after = models.CharField(max_length=64, help_text="That cookie after the answer.")
    answer = models.JSONField(null=True, help_text="None while the form is being carried out.")
    sent_at = models.DateTimeField(db_default=Now(), help_text="Renewed while it is carried out.")

    class Meta:
        # Translators: The record that a form was received.
        verbose_name = _("receipt")
        verbose_name_plural = _("receipts")

    def __str__(self) -> str:
        return f"Form sent at {self.sent_at:%Y-%m-%d %H:%M}"


class Chore(models.Model):
    """The state of a scheduled task, shared by all processes. See `config.operations.chores`."""

    name = models.CharField(max_length=20, primary_key=True)
    due_at = models.DateTimeField(help_text="While it runs, when another process may take over.")
    done_at = models.DateTimeField(null=True, help_text="When it last succeeded.")
    failure = models.TextField(blank=True, help_text="Why the latest try failed, if it did.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ("view",)
        # Translators: A daily job of the server, such as the backup.
        verbose_name = _("chore")
        verbose_name_plural = _("chores")

    def __str__(self) -> str:
        return self.name

    @property
    def is_overdue(self) -> bool:
        return timezone.now() > (self.done_at or self.created_at) + OVERDUE_AFTER


class SiteRecord(models.Model):
    """The one row that says whose database this is. See `config.operations.pairing`."""

    site = models.CharField(max_length=32, help_text="It stays the same through restores.")
    generation = models.PositiveIntegerField(help_text="Each restore raises it.")
    key = models.CharField(max_length=32, help_text="The fingerprint of the secret key.")
    roll_call = models.BooleanField(
        default=False, help_text="A restore sets it, and any running server clears it."
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.site


class Clock(models.Model):
    """The one row that says how far the time of day is trusted. See `config.operations.clock`."""

    read_at = models.DateTimeField(help_text="The latest reading of a server's clock.")
    trusted_until = models.DateTimeField(help_text="The latest reading that is believed.")
    jumped_to = models.DateTimeField(
        null=True, help_text="The first reading after a jump ahead that is still in doubt."
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.trusted_until:%Y-%m-%d %H:%M}"
