import secrets
from datetime import date, timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts import names
from games import titles
from games.engine.catalogue import GAMES
from games.engine.game import SCORE, Column, Game
from games.engine.rules import Message
from games.models import ONE_LINE, Difficulty, Round
from games.starts import dailies
from leaderboards.competitions import codes

GRACE = timedelta(seconds=5)
"""After the deadline, for moves that arrived in time to be committed."""
MOST_ATTEMPTS = 100
SOLVED = Column("progress", pgettext_lazy("count of puzzles", "Solved"))
TIME = Column("time_ms", _("Time"), fewer_is_better=True)


def new_secret() -> str:
    return secrets.token_hex(16)


def new_key() -> str:
    return secrets.token_hex(12)


class Use(models.TextChoices):
    SCHEDULED = "scheduled", _("Scheduled")
    DAILY = "daily", _("Daily challenge")
    RACE = "race", _("Private race")


class Format(models.TextChoices):
    """Of a race. A competition without one goes by the order of the rankings."""

    BOARD = "board", _("One board")
    PUZZLES = "puzzles", _("Puzzle race")


class Series(models.Model):
    """A race and its rematches."""

    code = models.CharField(max_length=codes.LENGTH, unique=True)
    locked = models.BooleanField(default=False, help_text="Nobody new may join.")
    barred = models.JSONField(
        default=dict, help_text="`Entrant.browser` of each removed player, by their id."
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.code

    def newest(self) -> "Competition":
        return self.races.select_related("series").latest("pk")


class Nickname(models.Model):
    """A guest's name in a series. It stays if they sign up, which must not unmask them."""

    series = models.ForeignKey(Series, models.CASCADE, related_name="nicknames", db_index=False)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="nicknames")
    name = models.CharField(max_length=names.LONGEST)
    name_key = models.TextField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["series", "player"], name="one_nickname_each"),
            models.UniqueConstraint(fields=["series", "name_key"], name="nickname_once"),
        ]

    def __str__(self) -> str:
        return self.name


class Competition(models.Model):
    use = models.CharField(
        _("use"), max_length=10, choices=Use, default=Use.SCHEDULED, editable=False
    )
    key = models.SlugField(
        unique=True,
        default=new_key,
        editable=False,
        help_text="Its address: a race's is its only lock, and a daily's makes it one of a kind.",
    )
    title = models.CharField(_("title"), max_length=80, blank=True, validators=[ONE_LINE])
    """Empty for a race, and for a daily that staff have not named."""
    game_name = models.CharField(max_length=20, editable=False)
    rules_version = models.PositiveSmallIntegerField(editable=False)
    setup = models.CharField(
        max_length=55,
        blank=True,
        editable=False,
        help_text="For the engine. Empty until a generated one is first needed.",
    )
    seed = models.CharField(max_length=64, default=new_secret, editable=False)
    starts_at = models.DateTimeField(_("start"), null=True)
    ends_at = models.DateTimeField(_("end"), null=True)
    attempts = models.PositiveSmallIntegerField(
        _("attempts"),
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_ATTEMPTS)],
        help_text=_("For each entrant. The best one counts."),
    )
    final = models.BooleanField(default=False, editable=False)
    places = models.PositiveIntegerField(
        default=0, editable=False, help_text="How many the final standings gave."
    )

    # Of a race, which has neither start nor end until its host says go.
    series = models.ForeignKey(
        Series, models.CASCADE, null=True, editable=False, related_name="races"
    )
    format = models.CharField(max_length=10, choices=Format, blank=True, editable=False)
    difficulty = models.CharField(max_length=6, choices=Difficulty, blank=True, editable=False)
    host = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, editable=False, related_name="races"
    )
    minutes = models.PositiveSmallIntegerField(null=True, editable=False)
    cancelled = models.BooleanField(default=False, editable=False)
    removed = models.ManyToManyField(
        settings.AUTH_USER_MODEL, editable=False, related_name="races_removed_from"
    )
    rematch = models.OneToOneField(
        "self", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name, verbose_name_plural = _("competition"), _("competitions")
        indexes = [models.Index(fields=["use", "ends_at"], name="competition_by_end")]

    def __str__(self) -> str:
        return titles.say(self.game, self.coded_title)

    def clean(self) -> None:
        if self.use == Use.SCHEDULED and not self.title:
            raise ValidationError({"title": _("This field is required.")})

    @property
    def day(self) -> date | None:
        """Of a daily."""
        return dailies.day_in(self.key[-10:]) if self.use == Use.DAILY else None

    @property
    def coded_title(self) -> Message:
        if self.day and not self.title:
            return dailies.title_of(self.day)
        return Message("race") if self.use == Use.RACE else titles.typed(self.title)

    @property
    def url(self) -> str:
        """Not `get_absolute_url`, or the admin would show any staff a race's private link."""
        return reverse("competitions:competition", args=[self.key])

    @property
    def game(self) -> Game:
        return GAMES[self.game_name]

    @game.setter
    def game(self, game: Game) -> None:
        """Every entrant plays by the rules of this moment, even if the site is upgraded."""
        self.game_name, self.rules_version = game.name, game.engine.version

    @property
    def columns(self) -> tuple[Column, ...]:
        if self.format == Format.PUZZLES:
            return SOLVED, TIME
        return (self.game.order[0], TIME, SCORE) if self.goes_by_time else self.game.columns

    @property
    def goes_by_time(self) -> bool:
        """Whether the first to clear its board wins."""
        return self.format == Format.BOARD and not self.game.endless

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

    @property
    def is_over(self) -> bool:
        return self.phase in ("closing", "final")


class Entrant(models.Model):
    competition = models.ForeignKey(
        Competition, models.CASCADE, related_name="entrants", db_index=False
    )
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="entries")
    joined_at = models.DateTimeField(default=timezone.now)
    by_listing = models.BooleanField(
        default=False, help_text="In a daily, for as long as their player agrees to be listed."
    )
    browser = models.CharField(
        max_length=32, blank=True, help_text="Stands for the browser that joined a race."
    )

    # Their line of the final standings, written once.
    place = models.PositiveIntegerField(null=True)
    status = models.CharField(max_length=10, blank=True)
    progress = models.PositiveIntegerField(default=0)
    score = models.PositiveBigIntegerField(default=0)
    moves = models.PositiveIntegerField(default=0)
    undos = models.PositiveIntegerField(default=0)
    time_ms = models.PositiveBigIntegerField(default=0)

    class Meta:
        verbose_name, verbose_name_plural = _("entrant"), _("entrants")
        constraints = [
            models.UniqueConstraint(fields=["competition", "player"], name="entrant_once")
        ]

    def __str__(self) -> str:
        return _("%(player)s in %(title)s") % {"player": self.player, "title": self.competition}


class Attempt(models.Model):
    """In a puzzle race, its round is the first of the racer's run."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="attempt")
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="attempts", db_index=False)
    number = models.PositiveSmallIntegerField()

    class Meta:
        verbose_name, verbose_name_plural = _("attempt"), _("attempts")
        constraints = [models.UniqueConstraint(fields=["entrant", "number"], name="attempt_once")]

    def __str__(self) -> str:
        return _("Attempt %(number)d") % {"number": self.number}


def rounds_of(entrants: models.QuerySet[Entrant]) -> models.QuerySet[Round]:
    attempts = Attempt.objects.filter(entrant__in=entrants)
    in_runs = Round.objects.filter(run__in=attempts.values("round__run"))
    return (
        in_runs
        if attempts.filter(round__run__isnull=False).exists()
        else Round.objects.filter(attempt__in=attempts)
    )
