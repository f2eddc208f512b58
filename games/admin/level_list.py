"""The list of levels."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from games.admin.base import PageAdmin
from games.models import Level
from games.starts.marbles import publishing
from games.starts.marbles.figures import figures_by_level


class LevelList(PageAdmin):
    list_display = [
        "number",
        "miniature",
        "title",
        "status",
        "preparation",
        "effort",
        "plays",
        "clear_rate",
        "median_moves",
    ]
    list_display_links = ["number", "title"]
    list_select_related = ["current"]
    search_fields = ["title"]
    actions = ["retire"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Level]:
        return publishing.levels()

    def describe_page(self, rows: Sequence[Any]) -> None:
        figures = figures_by_level([level.pk for level in rows])
        for level in rows:
            level.figures = figures[level.pk]

    @admin.display(description="Layout")
    def miniature(self, level: Level) -> str:
        layout = level.current.layout if level.current else level.draft
        return render_to_string("marbles/miniature.html", {"layout": layout})

    def status(self, level: Level) -> str:
        if level.retired:
            return "Retired"
        if not level.current:
            return "Draft"
        return "Published, with a newer draft" if level.draft else "Published"

    @admin.display(ordering="current__preparation")
    def preparation(self, level: Level) -> int | None:
        return level.current.preparation if level.current else None

    @admin.display(ordering="current__effort")
    def effort(self, level: Level) -> str | None:
        return f"{level.current.effort:.1f}" if level.current and level.current.effort else None

    def plays(self, level: Any) -> object:
        return level.figures.plays

    def clear_rate(self, level: Any) -> object:
        return level.figures.clear_rate

    def median_moves(self, level: Any) -> object:
        return level.figures.median_moves

    @admin.action(description="Retire selected levels", permissions=["change"])
    def retire(self, request: HttpRequest, levels: QuerySet[Level]) -> None:
        for level in levels.filter(retired=False):
            self.log_change(request, level, "Retired.")
        self.message_user(request, f"Levels retired: {publishing.retire(levels)}.")
