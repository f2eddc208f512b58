from datetime import timedelta

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

OVERDUE_AFTER = timedelta(hours=26)


class Receipt(models.Model):
    """The latest form that a browser has sent, with its answer. See `config.web.repeats`."""

    form = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of it all.")
    sender = models.CharField(max_length=64, help_text="The CSRF cookie that it came with.")
    sender_after = models.CharField(max_length=64, help_text="That cookie after the answer.")
    answer = models.JSONField(null=True, help_text="None while the form is being carried out.")
    sent_at = models.DateTimeField(default=timezone.now)

    class Meta:
        # Translators: The record that a form was received.
        verbose_name = _("receipt")
        verbose_name_plural = _("receipts")

    def __str__(self) -> str:
        return f"Form sent at {self.sent_at:%Y-%m-%d %H:%M}"


class Chore(models.Model):
    """Where a daily job stands, for all the site's processes. See `config.operations.chores`."""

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
