"""Results, for staff to strike and restore. Nothing else about one can be changed."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html

from leaderboards.flags import FlaggedAdmin
from leaderboards.rankings import updating
from leaderboards.rankings.eligibility import can_be_ranked, is_struck
from leaderboards.rankings.models import ReviewedResult


@admin.register(ReviewedResult)
class ResultAdmin(FlaggedAdmin):
    flag = "RANKINGS"
    list_display = [
        *("id", "player", "history", "progress", "score", "moves", "undos", "hints"),
        *("finished_at", "standing"),
    ]
    list_display_links = None
    list_select_related = ["player", "round"]
    search_fields = ["player__username", "id__exact"]
    search_help_text = "A player’s name or a result’s number."
    ordering = ["-id"]
    sortable_by = ["id"]
    actions = ["strike", "restore"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).annotate(struck=is_struck())

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """The permission is for the actions. A single result has no form."""
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    @admin.display(description="Round")
    def history(self, result: ReviewedResult) -> str:
        url = reverse("admin:games_round_change", args=[result.round_id])
        return format_html('<a href="{}">{}</a>', url, result.round)

    @admin.display(description="Struck")
    def standing(self, result: Any) -> str:
        return "Struck" if result.struck else ""

    @admin.action(description="Strike selected results from the rankings", permissions=["change"])
    def strike(self, request: HttpRequest, results: QuerySet[ReviewedResult]) -> None:
        self._set_struck(request, results, True, "Struck from the rankings.")

    @admin.action(description="Restore selected results", permissions=["change"])
    def restore(self, request: HttpRequest, results: QuerySet[ReviewedResult]) -> None:
        self._set_struck(request, results, False, "Restored to the rankings.")

    def _set_struck(
        self, request: HttpRequest, results: QuerySet[ReviewedResult], struck: bool, note: str
    ) -> None:
        most = updating.RESULTS_PER_STEP
        if len(chosen := list(results.select_related("round")[: most + 1])) > most:
            self.message_user(request, f"Select at most {most:,} results at a time.", "error")
            return
        if struck and not all(can_be_ranked(result.round) for result in chosen):
            cause = "only ordinary rounds are in the rankings, and you chose another kind"
            self.message_user(request, f"Nothing was changed: {cause}.", "error")
            return
        updating.set_struck(chosen, struck)
        for result in chosen:
            self.log_change(request, result, note)
        self.message_user(request, note, "success")
