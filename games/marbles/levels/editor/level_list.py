"""The list of levels."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.defaultfilters import floatformat
from django.template.loader import render_to_string
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.admin.base import PageAdmin
from games.marbles.levels import publishing
from games.models import Level
from games.progress.figures import figures_by_level
from games.templatetags.threefall import percent


class LevelList(PageAdmin):
    list_display = [
        "number",
        "miniature",
        "name",
        "pack",
        "status",
        "preparation",
        "debt",
        "effort",
        "hasty_wins",
        "plays",
        "clear_rate",
        "median_moves",
    ]
    list_display_links = ["number", "name"]
    list_select_related = ["current", "pack"]
    search_fields = ["title"]
    actions = ["retire"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Level]:
        return publishing.levels()

    def describe_page(self, rows: Sequence[Any]) -> None:
        figures = figures_by_level([level.pk for level in rows])
        for level in rows:
            level.figures = figures[level.pk]

    @admin.display(description=_("Title"), ordering="title")
    def name(self, level: Level) -> str:
        return level.name

    @admin.display(description=_("Layout"))
    def miniature(self, level: Level) -> str:
        layout = level.current.layout if level.current else level.draft
        return render_to_string("marbles/miniature.html", {"layout": layout})

    @admin.display(description=_("Status"))
    def status(self, level: Level) -> str:
        if level.retired:
            return gettext("Retired")
        if not level.current:
            return gettext("Draft")
        return gettext("Published, with a newer draft") if level.draft else gettext("Published")

    @admin.display(description=_("Preparation"), ordering="current__preparation")
    def preparation(self, level: Level) -> int | None:
        return level.current.preparation if level.current else None

    @admin.display(description=_("Debt"), ordering="current__debt")
    def debt(self, level: Level) -> int | None:
        return level.current.debt if level.current else None

    @admin.display(description=_("Effort"), ordering="current__effort")
    def effort(self, level: Level) -> str | None:
        return floatformat(level.current.effort, 1) if level.current else None

    @admin.display(description=_("Hasty wins"), ordering="current__hasty_wins")
    def hasty_wins(self, level: Level) -> str | None:
        return percent(level.current.hasty_wins) if level.current else None

    @admin.display(description=_("Plays"))
    def plays(self, level: Any) -> object:
        return level.figures.plays

    @admin.display(description=_("Clear rate"))
    def clear_rate(self, level: Any) -> object:
        return level.figures.clear_rate

    @admin.display(description=_("Median moves"))
    def median_moves(self, level: Any) -> object:
        return level.figures.median_moves

    @admin.action(description=_("Retire selected levels"), permissions=["change"])
    def retire(self, request: HttpRequest, levels: QuerySet[Level]) -> None:
        for level in levels.filter(retired=False):
            self.log_change(request, level, [{"changed": {"fields": ["retired"]}}])
        count = publishing.retire(levels)
        self.message_user(request, _("Levels retired: %(count)d.") % {"count": count})
