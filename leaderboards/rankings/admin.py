"""Results, for staff to strike and restore. Nothing else about one can be changed."""

from typing import Any

from django.contrib import admin
from django.contrib.humanize.templatetags.humanize import intcomma
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from games.admin.base import by_name_or_number
from leaderboards.flags import FlaggedAdmin
from leaderboards.rankings import updating
from leaderboards.rankings.eligibility import is_struck
from leaderboards.rankings.models import ReviewedResult


@admin.register(ReviewedResult)
class ResultAdmin(FlaggedAdmin):
    flag = "RANKINGS"
    list_display = [
        *("id", "player", "history", "progress", "score", "moves", "undos", "hints"),
        *("finished_at", "struck"),
    ]
    list_display_links = None
    list_select_related = ["player", "round"]
    search_fields = ["id"]  # Only to show the box. See `get_search_results`.
    search_help_text = _("A player’s name or a result’s number.")
    ordering = ["-id"]
    sortable_by = ["id"]
    actions = ["strike", "restore"]

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).annotate(struck=is_struck())

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return queryset.filter(by_name_or_number(search_term)) if search_term else queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """The permission is for the actions. A single result has no form."""
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    @admin.display(description=_("Round"))
    def history(self, result: ReviewedResult) -> str:
        url = reverse("admin:games_round_change", args=[result.round_id])
        return format_html('<a href="{}">{}</a>', url, result.round)

    @admin.display(description=_("Struck"))
    def struck(self, result: Any) -> str:
        return gettext("Struck") if result.struck else ""

    @admin.action(
        description=_("Strike selected results from the rankings"), permissions=["change"]
    )
    def strike(self, request: HttpRequest, results: QuerySet[ReviewedResult]) -> None:
        self._set_struck(request, results, True, gettext("Struck from the rankings."))

    @admin.action(description=_("Restore selected results"), permissions=["change"])
    def restore(self, request: HttpRequest, results: QuerySet[ReviewedResult]) -> None:
        self._set_struck(request, results, False, gettext("Restored to the rankings."))

    def _set_struck(
        self, request: HttpRequest, results: QuerySet[ReviewedResult], struck: bool, note: str
    ) -> None:
        most = updating.RESULTS_PER_STEP
        if len(chosen := list(results.select_related("round")[: most + 1])) > most:
            advice = ngettext(
                "Select at most %(most)s result at a time.",
                "Select at most %(most)s results at a time.",
                most,
            )
            self.message_user(request, advice % {"most": intcomma(most)}, "error")
            return
        if struck and not all(result.round.was_picked for result in chosen):
            cause = _(
                "Nothing was changed: only ordinary rounds are in the rankings, and you chose "
                "another kind."
            )
            self.message_user(request, cause, "error")
            return
        updating.set_struck(chosen, struck)
        for result in chosen:
            strike = {"name": "strike", "object": str(result.pk)}
            self.log_change(request, result, [{"added" if struck else "deleted": strike}])
        self.message_user(request, note, "success")
