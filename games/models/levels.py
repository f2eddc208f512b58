"""Marbles levels. A level's layout lives in revisions, which never change once made."""

from django.db import models


class LevelQuerySet(models.QuerySet["Level"]):
    def published(self) -> "LevelQuerySet":
        """What players can choose, in order."""
        return self.filter(current__isnull=False, retired=False).select_related("current")


class Level(models.Model):
    number = models.PositiveSmallIntegerField(unique=True)
    title = models.CharField(max_length=60)
    current = models.OneToOneField(
        "Revision", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    retired = models.BooleanField(default=False)

    objects = LevelQuerySet.as_manager()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Level {self.number}: {self.title}"


class Revision(models.Model):
    level = models.ForeignKey(Level, models.CASCADE, related_name="revisions")
    layout = models.CharField(max_length=55)
    solution = models.JSONField(help_text="The shortest known clear without rainbows.")
    preparation = models.PositiveSmallIntegerField(null=True)
    effort = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Revision of {self.created_at:%Y-%m-%d %H:%M}"
