from django.db import models


class Usage(models.Model):
    """How much of one limit a player or an address has used. See `games.rounds.usage`."""

    key = models.CharField(max_length=60, primary_key=True)
    used = models.PositiveBigIntegerField()
    until_ms = models.PositiveBigIntegerField(help_text="When the count starts afresh.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.key
