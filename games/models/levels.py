"""Levels and their packs. A layout lives in revisions, and never changes once it is in one."""

from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games import titles
from games.engine.catalogue import GAMES
from games.engine.par import Par, par_of
from games.engine.rules import Engine, Json, Message

HIGHEST_NUMBER = 9999
STEPS_APART = 100
"""The beginners' pack lies within one hundred, so that level 9003 is its step 3."""
ONE_LINE = RegexValidator(
    r"[\x00-\x1f\ud800-\udfff]", _("Write one line of plain text."), inverse_match=True
)


class Pack(models.Model):
    game_name = models.CharField(max_length=20, editable=False)
    name = models.CharField(
        pgettext_lazy("of a thing", "name"), max_length=60, validators=[ONE_LINE]
    )
    order = models.PositiveSmallIntegerField(
        _("order"),
        default=1,
        validators=[MaxValueValidator(HIGHEST_NUMBER)],
        help_text=_("Lower numbers are listed earlier. The first pack always stays first."),
    )
    is_first = models.BooleanField(
        default=False, editable=False, help_text="It has the shipped levels, and the home page."
    )
    is_for_beginners = models.BooleanField(
        default=False, editable=False, help_text="It comes with the game. Its levels are steps."
    )

    class Meta:
        verbose_name, verbose_name_plural = _("pack"), _("packs")
        ordering = ["-is_first", "order", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["game_name", "name"], name="pack_name_once"),
            models.UniqueConstraint(
                fields=["game_name"], condition=models.Q(is_first=True), name="pack_first_once"
            ),
        ]

    def __str__(self) -> str:
        return titles.pack_name(self.name, self.is_for_beginners)

    def get_absolute_url(self) -> str:
        return reverse("levels", args=[self.game_name], query={"pack": self.pk})

    @classmethod
    def first_of(cls, game_name: str) -> "Pack":
        defaults = {"name": titles.FIRST_PACK, "order": 0}
        return cls.objects.get_or_create(defaults, game_name=game_name, is_first=True)[0]

    @property
    def any_shape(self) -> bool:
        return not self.is_first


class LevelQuerySet(models.QuerySet["Level"]):
    def published(self) -> "LevelQuerySet":
        """What players can choose, in order."""
        return self.filter(current__isnull=False, retired=False).select_related("current")


class Level(models.Model):
    game_name = models.CharField(max_length=20, editable=False)
    pack = models.ForeignKey(Pack, models.PROTECT, related_name="levels", verbose_name=_("pack"))
    number = models.PositiveSmallIntegerField(
        _("number"), validators=[MinValueValidator(1), MaxValueValidator(HIGHEST_NUMBER)]
    )
    title = models.CharField(_("title"), max_length=60, validators=[ONE_LINE])
    current = models.OneToOneField(
        "Revision", models.SET_NULL, null=True, editable=False, related_name="+"
    )
    retired = models.BooleanField(
        _("retired"),
        default=False,
        help_text=_("Players can no longer choose it. Their rounds and results stay."),
    )
    draft = models.CharField(
        max_length=55, blank=True, editable=False, help_text="A layout that is not published."
    )
    edition = models.PositiveIntegerField(
        default=0, editable=False, help_text="Rises with every save, to catch edits that overlap."
    )
    shipped_as = models.PositiveSmallIntegerField(
        null=True, editable=False, help_text="The shipped level that it stands for."
    )

    objects = LevelQuerySet.as_manager()

    class Meta:
        verbose_name, verbose_name_plural = _("level"), _("levels")
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["game_name", "number"], name="level_number_once"),
            models.UniqueConstraint(fields=["game_name", "shipped_as"], name="level_shipped_once"),
        ]

    def __str__(self) -> str:
        return titles.say(GAMES[self.game_name], Message("level", self.title_values))

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self.pack_id is None:
            self.pack = Pack.first_of(self.game_name)
        super().save(*args, **kwargs)

    @property
    def name(self) -> str:
        return titles.level_name(self.title)

    @property
    def title_values(self) -> Json:
        return {"number": self.number, "name": self.title} | (
            {"step": self.step} if self.step else {}
        )

    @property
    def step(self) -> int:
        """What players see in place of its number in the beginners' pack. Elsewhere it is 0."""
        is_a_step = self.number > STEPS_APART and self.pack_id and self.pack.is_for_beginners
        return self.number % STEPS_APART if is_a_step else 0

    @property
    def working_layout(self) -> str:
        """What the editor shows."""
        return self.draft or (self.current.layout if self.current else "")


class Revision(models.Model):
    level = models.ForeignKey(Level, models.CASCADE, related_name="revisions")
    layout = models.CharField(max_length=55)
    solution = models.JSONField(help_text="The shortest known clear without rainbows.")
    is_shortest = models.BooleanField(
        db_default=False, help_text="An exhaustive search has found no shorter clear."
    )
    preparation = models.PositiveSmallIntegerField(null=True)
    debt = models.PositiveSmallIntegerField(null=True)
    effort = models.FloatField(null=True)
    hasty_wins = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name, verbose_name_plural = _("revision"), _("revisions")

    def __str__(self) -> str:
        return gettext("Revision of %(time)s") % {"time": f"{self.created_at:%Y-%m-%d %H:%M}"}

    def par_by(self, engine: Engine[Any]) -> Par | None:
        return par_of(engine, self.layout, "", self.solution)
