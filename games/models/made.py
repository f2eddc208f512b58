"""Boards that players have published from the editor."""

from django.conf import settings
from django.core.validators import RegexValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.models.saved import SavedStart

LONGEST_TITLE = 40
PLAIN_TEXT = RegexValidator(
    r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]",
    _("Write one line of plain text."),
    inverse_match=True,
)
"""No control characters, and none that would turn the text around it backwards."""


class WithdrawnBy(models.TextChoices):
    NOBODY = "", _("Published")
    MAKER = "maker", _("Withdrawn by its maker")
    STAFF = "staff", _("Withdrawn by the site’s staff")


class MadeBoard(models.Model):
    """It has a start of its own, so two makers of one layout share neither link nor title."""

    start = models.OneToOneField(SavedStart, models.CASCADE, related_name="made")
    maker = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="boards",
        verbose_name=pgettext_lazy("of a board", "maker"),
    )
    title = models.CharField(
        _("title"), max_length=LONGEST_TITLE, blank=True, validators=[PLAIN_TEXT]
    )
    title_removed = models.BooleanField(
        default=False, help_text="By staff, so its maker cannot give it another."
    )
    shows_name = models.BooleanField(default=False)
    withdrawn_by = models.CharField(_("Status"), max_length=5, choices=WithdrawnBy, blank=True)
    made_at = models.DateTimeField(_("created at"), default=timezone.now)

    class Meta:
        verbose_name, verbose_name_plural = _("player’s board"), _("players’ boards")
        default_permissions = ("view", "change")

    def __str__(self) -> str:
        """Not its title, which the admin's log would keep."""
        return self.start.code

    def get_absolute_url(self) -> str:
        return reverse("start", args=[self.start.code])

    @property
    def shown_name(self) -> str:
        maker = self.maker if self.shows_name else None
        return maker.username if maker and maker.is_active else ""
