"""A run: puzzles one after another, each a round of its own."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from games.engine.catalogue import GAMES
from games.engine.game import Game


class RunKind(models.TextChoices):
    STREAK = "streak", pgettext_lazy("a run of puzzles", "Streak")
    SPRINT = "sprint", pgettext_lazy("a run of puzzles", "Sprint")
    MISSES = "misses", pgettext_lazy("a run of puzzles", "Missed puzzles")
    RACE = "race", gettext_lazy("Puzzle race")


class Difficulty(models.TextChoices):
    EASY = "easy", pgettext_lazy("difficulty", "Easy")
    MEDIUM = "medium", pgettext_lazy("difficulty", "Medium")
    HARD = "hard", pgettext_lazy("difficulty", "Hard")

    @property
    def rank(self) -> int:
        """0, 1 or 2."""
        return [*Difficulty].index(self)


class Run(models.Model):
    """It stores no count. How it stands follows from its rounds: see `games.progress.runs`."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="runs")
    game_name = models.CharField(max_length=20)
    kind = models.CharField(max_length=10, choices=RunKind)
    seed = models.CharField(max_length=32, help_text="Chooses its puzzles.")
    difficulty = models.CharField(max_length=6, choices=Difficulty, default=Difficulty.EASY)
    origin_url = models.CharField(max_length=200, blank=True, help_text="The page of its race.")
    started_at = models.DateTimeField(default=timezone.now)
    ends_at = models.DateTimeField(null=True, help_text="A sprint's deadline, or an early end.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        names = {"game": str(self.game), "title": self.get_kind_display()}
        return gettext("%(game)s, %(title)s") % names

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @property
    def game(self) -> Game:
        return GAMES[self.game_name]

    @property
    def is_scored(self) -> bool:
        """Such a run allows no aid, and moves on by itself."""
        return self.kind != RunKind.MISSES

    @property
    def has_a_best(self) -> bool:
        return self.kind in (RunKind.STREAK, RunKind.SPRINT)

    @property
    def way_back(self) -> str:
        """Empty without a race, and while competitions are off."""
        return (
            settings.SUB_PATH + self.origin_url if self.origin_url and settings.COMPETITIONS else ""
        )
