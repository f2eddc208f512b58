from django.db import models


class Usage(models.Model):
    """How much of one rate limit someone has used. See `plumbing.rate_limits`."""

    key = models.CharField(max_length=60, primary_key=True)
    used = models.PositiveBigIntegerField()
    until_ms = models.PositiveBigIntegerField(help_text="When the count starts afresh.")

    class Meta:
        db_table = "games_usage"
        default_permissions = ()

    def __str__(self) -> str:
        return self.key
