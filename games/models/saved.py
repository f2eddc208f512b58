"""Starts other than levels, stored so that their links keep working, and puzzle ratings."""

from typing import Any

from django.conf import settings
from django.db import models

from games import titles
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.engine.par import Par, par_of
from games.engine.rules import Engine, Message


class SavedStart(models.Model):
    """It belongs to no player. What a round begins from never changes."""

    code = models.SlugField(unique=True, help_text="Its address.")
    game_name = models.CharField(max_length=20)
    rules_version = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=10, help_text="The name of a kind of start.")
    title_code = models.CharField(max_length=20, help_text="See `games.titles`.")
    title_values = models.JSONField(default=dict)
    setup = models.CharField(max_length=55, blank=True)
    position = models.TextField(blank=True, help_text="A stored position, in place of a setup.")
    seed = models.CharField(max_length=64, blank=True, help_text="Empty if each round has its own.")
    solution = models.JSONField(default=list, help_text="The best known win, if there is one.")
    coachs_score = models.PositiveIntegerField(
        null=True, help_text="In an endless game, `solution` is the coach's line, and scores this."
    )
    move_limit = models.PositiveSmallIntegerField(null=True)
    day = models.DateField(null=True, help_text="Of a daily.")
    mu = models.FloatField(null=True, help_text="A puzzle's rating.")
    sigma = models.FloatField(null=True, help_text="How uncertain that is.")
    provisional = models.BooleanField(
        default=False, help_text="A new board whose link nobody else is known to have."
    )

    class Meta:
        indexes = [models.Index(fields=["game_name", "kind"], name="saved_start_by_kind")]

    def __str__(self) -> str:
        return titles.say(self.game, self.title)

    @property
    def game(self) -> Game:
        return GAMES[self.game_name]

    @property
    def title(self) -> Message:
        return Message(self.title_code, self.title_values)

    def par_by(self, engine: Engine[Any]) -> Par | None:
        if self.coachs_score is not None:
            return Par(self.coachs_score, len(self.solution))
        return par_of(engine, self.setup, self.seed, self.solution)


class PuzzleRating(models.Model):
    """Only its player sees it."""

    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="puzzle_ratings", db_index=False
    )
    game_name = models.CharField(max_length=20)
    mu = models.FloatField()
    sigma = models.FloatField()
    tried = models.PositiveIntegerField(default=0)
    solved = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "game_name"], name="rating_once")]

    def __str__(self) -> str:
        return f"{self.mu:.0f}"


class RatedTry(models.Model):
    """A first try that a rating has taken in, with the puzzle's rating of that moment."""

    round = models.OneToOneField(
        "games.Round", models.CASCADE, primary_key=True, related_name="rated_try"
    )
    solved = models.BooleanField()
    puzzle_mu = models.FloatField()
    puzzle_sigma = models.FloatField()
    number = models.PositiveIntegerField(default=0, help_text="Among its player's, from 1.")
    mu = models.FloatField(default=0, help_text="The player's rating after it.")
    change = models.IntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.round_id)
