"""Marbles levels. A level's layout lives in revisions, which never change once made."""

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

HIGHEST_NUMBER = 9999


class LevelQuerySet(models.QuerySet["Level"]):
    def published(self) -> "LevelQuerySet":
        """What players can choose, in order."""
        return self.filter(current__isnull=False, retired=False).select_related("current")


class Level(models.Model):
    number = models.PositiveSmallIntegerField(
        unique=True, validators=[MinValueValidator(1), MaxValueValidator(HIGHEST_NUMBER)]
    )
    title = models.CharField(
        max_length=60,
        validators=[
            RegexValidator(
                r"[\x00-\x1f\ud800-\udfff]", "Write one line of plain text.", inverse_match=True
            )
        ],
    )
    current = models.OneToOneField(
        "Revision", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    retired = models.BooleanField(
        default=False, help_text="Players can no longer choose it. Their rounds and results stay."
    )
    draft = models.CharField(
        max_length=55, blank=True, editable=False, help_text="A layout that is not published."
    )
    edition = models.PositiveIntegerField(
        default=0, editable=False, help_text="Rises with every save, to catch edits that overlap."
    )
    shipped_as = models.PositiveSmallIntegerField(
        null=True, unique=True, editable=False, help_text="The shipped level that it stands for."
    )

    objects = LevelQuerySet.as_manager()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"Level {self.number}: {self.title}"

    @property
    def working_layout(self) -> str:
        """What the editor shows."""
        return self.draft or (self.current.layout if self.current else "")


class Revision(models.Model):
    level = models.ForeignKey(Level, models.CASCADE, related_name="revisions")
    layout = models.CharField(max_length=55)
    solution = models.JSONField(help_text="The shortest known clear without rainbows.")
    preparation = models.PositiveSmallIntegerField(null=True)
    effort = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Revision of {self.created_at:%Y-%m-%d %H:%M}"
