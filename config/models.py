from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """The latest form that a browser has sent, with its answer. See `config.repeats`."""

    form = models.CharField(max_length=64, primary_key=True, help_text="A keyed hash of it all.")
    sender = models.CharField(max_length=64, help_text="The CSRF cookie that it came with.")
    sender_after = models.CharField(max_length=64, help_text="That cookie after the answer.")
    answer = models.JSONField(null=True, help_text="None while the form is being carried out.")
    sent_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Form sent at {self.sent_at:%Y-%m-%d %H:%M}"
