import secrets
from datetime import timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.catalogue import GAMES, Game
from games.models import Round

GRACE = timedelta(seconds=5)
"""After the deadline, for moves that arrived in time to be committed."""
MOST_ATTEMPTS = 100


def new_secret() -> str:
    return secrets.token_hex(16)


def new_key() -> str:
    return secrets.token_hex(12)


class Use(models.TextChoices):
    SCHEDULED = "scheduled"
    DAILY = "daily", "Daily challenge"
    RACE = "race", "Private race"


class Competition(models.Model):
    use = models.CharField(max_length=10, choices=Use, default=Use.SCHEDULED, editable=False)
    key = models.SlugField(
        unique=True,
        default=new_key,
        editable=False,
        help_text="Its address: a race's is its only lock, and a daily's makes it one of a kind.",
    )
    title = models.CharField(
        max_length=80,
        validators=[
            RegexValidator(
                r"[\x00-\x1f\ud800-\udfff]", "Write one line of plain text.", inverse_match=True
            )
        ],
    )
    game = models.CharField(max_length=20)
    setup = models.CharField(
        max_length=55,
        blank=True,
        editable=False,
        help_text="A colour count or a layout. Empty until a generated layout is first needed.",
    )
    seed = models.CharField(max_length=64, default=new_secret, editable=False)
    starts_at = models.DateTimeField("start", null=True, help_text="In UTC.")
    ends_at = models.DateTimeField("end", null=True, help_text="In UTC.")
    attempts = models.PositiveSmallIntegerField(
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_ATTEMPTS)],
        help_text="For each entrant. The best one counts.",
    )
    final = models.BooleanField(default=False, editable=False)

    # Of a race, which has neither start nor end until its host says go.
    host = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="races"
    )
    minutes = models.PositiveSmallIntegerField(null=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        indexes = [models.Index(fields=["use", "ends_at"], name="competition_by_end")]

    def __str__(self) -> str:
        return self.title

    @property
    def url(self) -> str:
        """Not `get_absolute_url`, by which the admin would lead any staff to a race's link."""
        return reverse("competitions:competition", args=[self.key])

    @property
    def kind(self) -> Game:
        return GAMES[self.game]

    @property
    def phase(self) -> str:
        """One of gathering, upcoming, running, closing and final."""
        now = timezone.now()
        if self.final:
            return "final"
        if not self.starts_at or not self.ends_at:
            return "gathering"
        return (
            "upcoming" if now < self.starts_at else "running" if now <= self.ends_at else "closing"
        )


class Entrant(models.Model):
    competition = models.ForeignKey(
        Competition, models.CASCADE, related_name="entrants", db_index=False
    )
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="entries")
    joined_at = models.DateTimeField(default=timezone.now)

    # Their line of the final standings, written once.
    place = models.PositiveIntegerField(null=True)
    status = models.CharField(max_length=10, blank=True)
    progress = models.PositiveIntegerField(default=0)
    score = models.PositiveBigIntegerField(default=0)
    moves = models.PositiveIntegerField(default=0)
    undos = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["competition", "player"], name="entrant_once")
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.competition}"


class Attempt(models.Model):
    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="attempt")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="attempts", db_index=False)
    number = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entrant", "number"], name="attempt_once")]

    def __str__(self) -> str:
        return f"Attempt {self.number}"
