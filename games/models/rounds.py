"""A round, its append-only log of moves, and the results that it has reached."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games import organisers, titles
from games.engine.catalogue import GAMES
from games.engine.game import Game, Rules
from games.engine.par import Par
from games.engine.review import Reviewer
from games.engine.rules import Message
from games.models.levels import Revision
from games.models.runs import Run
from games.models.saved import SavedStart

LONGEST_LEAD = timedelta(seconds=15)
"""A race's rounds are made during its countdown. A later start is a clock's mistake."""


class Purpose(models.TextChoices):
    PLAY = "play", pgettext_lazy("purpose of a round", "Play")
    PUZZLE = "puzzle", _("Puzzle")
    PRACTICE = "practice", pgettext_lazy("purpose of a round", "Practice")
    TEST = "test", _("Test play")
    COMPETITION = "competition", _("Competition")


class ClosedBy(models.TextChoices):
    """Why a round's deadline came when it did."""

    TIME = "", _("Time is up.")
    REMOVAL = "removal", _("The host has removed you from this race.")
    CANCELLATION = "cancelled", _("The host has cancelled this race.")
    STAFF = "staff", _("The site’s staff have called this competition off.")


class RoundQuerySet(models.QuerySet["Round"]):
    def begun(self) -> "RoundQuerySet":
        """Leaves out rounds with no move, which appear in no list and count in no figure."""
        moved = models.Exists(Move.objects.filter(round=models.OuterRef("pk"), version__gt=0))
        return self.filter(models.Q(top_score__gt=0) | moved)  # The first spares most look-ups.

    def opened(self) -> "RoundQuerySet":
        """See `Round.opens_in`."""
        now = timezone.now()
        return self.exclude(deadline__isnull=False, started_at__range=(now, now + LONGEST_LEAD))

    def unsealed(self) -> "RoundQuerySet":
        """See `Round.sealed`."""
        still_on = models.Q(deadline__isnull=False, seed__in=organisers.seeds_in_play())
        return self.exclude(still_on | models.Q(deadline__gte=timezone.now()))


class Round(models.Model):
    ALIKE = ("start_key", "revision_id", "saved_start_id", "rules_version")
    """Results of one game can be compared if their rounds agree in these."""

    player = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="rounds",
        db_index=False,
        verbose_name=_("player"),
    )
    game_name = models.CharField(max_length=20)
    rules_version = models.PositiveSmallIntegerField()
    start_key = models.PositiveIntegerField(help_text="See `games.starts.base.Start.key`.")
    revision = models.ForeignKey(
        Revision, models.PROTECT, null=True, related_name="rounds", verbose_name=_("revision")
    )
    saved_start = models.ForeignKey(SavedStart, models.PROTECT, null=True, related_name="rounds")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="rounds")
    title_code = models.CharField(max_length=20, help_text="See `games.titles`.")
    title_values = models.JSONField(default=dict)
    seed = models.CharField(max_length=64)
    started_at = models.DateTimeField(_("started at"), default=timezone.now)
    on_its_day = models.BooleanField(
        default=False, help_text="A daily that was begun on its own day, and so makes a streak."
    )

    # Terms, fixed at the start. Only the deadline can change, to an earlier one.
    purpose = models.CharField(_("purpose"), max_length=12, choices=Purpose, default=Purpose.PLAY)
    deadline = models.DateTimeField(_("deadline"), null=True, blank=True)
    closed_by = models.CharField(max_length=10, choices=ClosedBy, blank=True)
    move_limit = models.PositiveSmallIntegerField(null=True, blank=True)
    undo_allowed = models.BooleanField(default=True)
    hints_allowed = models.BooleanField(default=True)
    origin_url = models.CharField(
        max_length=200, blank=True, help_text="The page that set these terms, to link back to."
    )

    # What changes without a move.
    hints = models.PositiveIntegerField(_("hints"), default=0)
    coach_memo = models.JSONField(default=dict, blank=True)
    watch_token = models.CharField(max_length=32, null=True, blank=True, unique=True)
    active_ms = models.PositiveBigIntegerField(default=0)
    hinted_version = models.PositiveIntegerField(
        null=True, blank=True, help_text="Asking again on the same position counts no more."
    )
    unhinted_score = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="Its top score when it had its first hint."
    )
    awaits_rating = models.BooleanField(
        default=False, help_text="A first try at a puzzle, which no rating has taken in yet."
    )
    shared_as_guest = models.BooleanField(
        default=False, help_text="Its watch link is older than its player's name, so shows none."
    )

    # For finding rounds by index. Saved in batches, so a moment behind the log.
    played_at = models.DateTimeField(_("played at"), default=timezone.now)
    top_score = models.PositiveBigIntegerField(default=0)

    objects = RoundQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("round"), _("rounds")
        indexes = [
            models.Index(fields=["player", "-played_at"], name="round_latest"),
            models.Index(fields=["played_at"], name="round_played"),
            models.Index(
                fields=["player", "game_name", "start_key", "-top_score"], name="round_best"
            ),
        ]

    def __str__(self) -> str:
        names = {"game": str(self.game), "title": self.title}
        return (
            names["title"]
            if names["game"] in names["title"]
            else gettext("%(game)s, %(title)s") % names
        )

    def get_absolute_url(self) -> str:
        return reverse("round", args=[self.pk])

    @property
    def game(self) -> Game:
        return GAMES[self.game_name]

    @property
    def coded_title(self) -> Message:
        return Message(self.title_code, self.title_values)

    @property
    def title(self) -> str:
        return titles.say(self.game, self.coded_title)

    @property
    def likeness(self) -> dict[str, int | None]:
        return {field: getattr(self, field) for field in self.ALIKE}

    @property
    def was_picked(self) -> bool:
        """Whether it is ordinary play, from one of the starts that players pick."""
        return self.purpose == Purpose.PLAY and self.start_key > 0

    @property
    def way_back(self) -> str:
        """`origin_url` is stored without the site's sub-path, which may change."""
        return settings.SUB_PATH + self.origin_url

    @property
    def is_puzzle(self) -> bool:
        return self.purpose == Purpose.PUZZLE

    @property
    def is_in_a_race(self) -> bool:
        on_one_board = self.title_code == "race" and self.purpose == Purpose.COMPETITION
        return bool(self.origin_url and (self.run_id or on_one_board))

    @property
    def has_medals(self) -> bool:
        return self.purpose == Purpose.PLAY and bool(self.revision_id or self.saved_start_id)

    @property
    def rules(self) -> Rules | None:
        """None if this site lacks their version."""
        rules = self.game.rules_of(self.rules_version)
        return rules.for_puzzles if rules and self.is_puzzle else rules

    @property
    def solution(self) -> list[str]:
        """The best known win from its start, if one is stored."""
        source = self.revision or self.saved_start
        return list(source.solution) if source else []

    @property
    def par(self) -> Par | None:
        """As it is today. A puzzle has its number of moves instead."""
        if self.is_puzzle or not (rules := self.rules):
            return None
        source = self.revision or self.saved_start
        return source.par_by(rules.engine) if source else None

    @property
    def reviewer(self) -> Reviewer | None:
        return rules.reviewer if (rules := self.rules) else None

    @property
    def has_review(self) -> bool:
        """Once it is over."""
        return bool(self.reviewer) and not self.sealed

    @property
    def opens_in(self) -> float:
        """In seconds. Until then, nothing of its position may leave the server."""
        lead = self.started_at - timezone.now()
        return lead.total_seconds() if self.deadline and timedelta() < lead <= LONGEST_LEAD else 0

    @property
    def sealed(self) -> bool:
        """Until its deadline, a round may be neither watched, reviewed nor downloaded. One whose
        player was removed from a race ends early, and stays sealed for as long as the others."""
        if not self.deadline:
            return False
        return timezone.now() <= self.deadline or self.seed in organisers.seeds_in_play()


class Move(models.Model):
    """One entry of a round's log, with everything needed to carry on from it.

    The primary key is the lock between devices and processes: one move wins each version.
    Read through `games.rounds.log`: only a round's first and last entries are sure to be rows.
    """

    pk = models.CompositePrimaryKey("round", "version")
    round = models.ForeignKey(Round, models.CASCADE, related_name="log", db_index=False)
    version = models.PositiveIntegerField()
    text = models.CharField(
        max_length=20, help_text='A move, or "start", "undo", "redo", "end" or "resume".'
    )
    client_id = models.CharField(max_length=64, blank=True)
    position = models.TextField()
    reached_by = models.CharField(
        max_length=20, blank=True, help_text="The move that an undo would take back."
    )
    undo_to = models.PositiveIntegerField(help_text="The version whose position undo restores.")
    undo_depth = models.PositiveSmallIntegerField(help_text="How many undos are still possible.")
    redo_to = models.PositiveIntegerField(
        default=0, help_text="The version whose move redo plays again."
    )
    redo_depth = models.PositiveSmallIntegerField(
        default=0, help_text="How many redos are possible."
    )
    over = models.BooleanField()
    progress = models.PositiveIntegerField()
    score = models.PositiveBigIntegerField()
    moves = models.PositiveIntegerField()
    undos = models.PositiveIntegerField()
    spent = models.PositiveIntegerField(help_text="Aids used for good, such as rainbows placed.")
    active_ms = models.PositiveBigIntegerField()
    at_ms = models.PositiveBigIntegerField(help_text="When it arrived, in Unix milliseconds.")

    class Meta:
        verbose_name, verbose_name_plural = _("move"), _("moves")

    def __str__(self) -> str:
        return f"{self.version}. {self.text}"


class PackedMoves(models.Model):
    """A stretch of a log, which replaces its `Move` rows. It never changes.

    The trigger `games_move_not_packed` refuses a new row for any of its versions. SQLite drops that
    trigger when a migration rebuilds either table, so such a migration must create it again.
    """

    pk = models.CompositePrimaryKey("round", "last_version")
    round = models.ForeignKey(Round, models.CASCADE, related_name="+", db_index=False)
    first_version = models.PositiveIntegerField()
    last_version = models.PositiveIntegerField()
    data = models.BinaryField(help_text="See `games.rounds.packed`.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.first_version}-{self.last_version}"

    @property
    def length(self) -> int:
        return self.last_version - self.first_version + 1


class Result(models.Model):
    """How a round stood at a finish. Undoing afterwards adds moves and results; this one stays."""

    round = models.ForeignKey(
        Round, models.CASCADE, related_name="results", db_index=False, verbose_name=_("round")
    )
    version = models.PositiveIntegerField(_("version"))
    player = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="results",
        db_index=False,
        verbose_name=_("player"),
    )
    ended_early = models.BooleanField(_("ended early"), default=False)
    merit = models.PositiveBigIntegerField(
        _("merit"), help_text=_("Higher is better, among rounds of one start.")
    )
    medals = models.PositiveSmallIntegerField(_("medals"))
    progress = models.PositiveIntegerField(_("progress"))
    score = models.PositiveBigIntegerField(_("score"))
    moves = models.PositiveIntegerField(_("moves"))
    undos = models.PositiveIntegerField(_("undos"))
    spent = models.PositiveIntegerField(_("spent"))
    hints = models.PositiveIntegerField(_("hints"))
    active_ms = models.PositiveBigIntegerField(_("active ms"))
    finished_at = models.DateTimeField(_("finished at"))
    beaten_par = models.PositiveIntegerField(
        null=True, editable=False, help_text="If it set a new par, the moves of the old one."
    )

    class Meta:
        verbose_name, verbose_name_plural = _("result"), _("results")
        constraints = [models.UniqueConstraint(fields=["round", "version"], name="result_once")]
        indexes = [
            models.Index(fields=["player", "-finished_at"], name="result_latest"),
            models.Index(fields=["round", "-merit", "version"], name="result_best"),
        ]

    def __str__(self) -> str:
        figures = {"score": self.score, "moves": self.moves}
        return gettext("Score %(score)d, moves %(moves)d") % figures
