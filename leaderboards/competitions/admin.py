"""Scheduling competitions. Seeds and races' links are never shown."""

from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from leaderboards.competitions import sheets
from leaderboards.competitions.endings import call_off
from leaderboards.competitions.forms import START_FIELDS, ScheduleForm
from leaderboards.competitions.models import Competition, Use
from leaderboards.flags import FlaggedAdmin, behind
from plumbing.spreadsheets import Spreadsheet
from plumbing.stale_forms import ChangesForm, SavesChanges

_TERMS = ["game", "starts_at", "ends_at", "attempts"]


def _is_fixed(competition: Competition | None) -> bool:
    """Rounds carry the terms that they began with, so those cannot change once any may have."""
    return competition is not None and competition.phase != "upcoming"


@admin.register(Competition)
class CompetitionAdmin(SavesChanges, FlaggedAdmin):
    flag = "COMPETITIONS"
    list_display = ["name", "use", *_TERMS, "download"]
    list_filter = ["use"]
    search_fields = ["title"]
    ordering = ["-id"]

    @admin.display(description=_("Title"))
    def name(self, competition: Competition) -> str:
        return str(competition)

    @admin.display(description=_("Game"), ordering="game_name")
    def game(self, competition: Competition) -> str:
        return str(competition.game)

    @admin.display(description=_("Standings"))
    def download(self, competition: Competition) -> str:
        url = reverse("admin:competitions_competition_standings", args=[competition.pk])
        return format_html('<a href="{}" download>{}</a>', url, _("Download CSV"))

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_safe(self.standings_view))
        own = path("<int:object_id>/standings.csv", view, name="competitions_competition_standings")
        return [*behind("COMPETITIONS", [own]), *super().get_urls()]

    def standings_view(self, request: HttpRequest, object_id: int) -> Spreadsheet:
        if not self.has_view_permission(request):
            raise PermissionDenied
        competition = get_object_or_404(self.get_queryset(request), pk=object_id)
        return sheets.of_standings(competition, f"standings-{competition.pk}")

    def view_on_site(self, competition: Competition) -> str:
        return competition.url

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).exclude(use=Use.RACE)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        """Most dailies have no stored title."""
        found, has_duplicates = super().get_search_results(request, queryset, search_term)
        if words := search_term.casefold().split():
            shown = {each.pk: str(each).casefold() for each in queryset.filter(title="")}
            keys = [pk for pk, title in shown.items() if all(word in title for word in words)]
            found |= queryset.filter(pk__in=keys)
        return found, has_duplicates

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        kwargs["form"] = ChangesForm if _is_fixed(obj) else ScheduleForm
        return super().get_form(request, obj, *args, **kwargs)

    def get_fields(self, request: HttpRequest, obj: Competition | None = None) -> Any:
        if _is_fixed(obj) or (obj and not self.has_change_permission(request, obj)):
            return ["title", *_TERMS]
        return ["title", "game", *START_FIELDS, *_TERMS[1:]]

    def get_readonly_fields(self, request: HttpRequest, obj: Competition | None = None) -> Any:
        return _TERMS if _is_fixed(obj) else []

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        cause = gettext("Today’s daily would come back at once, with new attempts for everyone.")
        todays = (each for each in objs if each.use == Use.DAILY and each.phase == "running")
        *found, _protected = super().get_deleted_objects(objs, request)
        return *found, [f"{each}. {cause}" for each in todays]

    def save_model(self, request: HttpRequest, obj: Competition, form: Any, change: bool) -> None:
        """A new title must not write back a `final` or a layout that has changed meanwhile."""
        scheduling = isinstance(form, ScheduleForm)
        obj.save(update_fields=None if scheduling else ["title"])
        vars(obj)["ignored_terms"] = not scheduling and "game" in form.data

    def response_change(self, request: HttpRequest, obj: Competition) -> HttpResponse:
        if not getattr(obj, "ignored_terms", False):
            return super().response_change(request, obj)
        cause = _(
            "“%(title)s” has started since you opened the page, so only its title can change now. "
            "Its terms were not saved."
        )
        self.message_user(request, cause % {"title": obj}, "error")
        return redirect(request.get_full_path())

    def delete_model(self, request: HttpRequest, obj: Competition) -> None:
        call_off(obj)

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        for competition in queryset:
            call_off(competition)

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        """Without Django's transaction: on SQLite, moves would wait for the layout's proof."""
        view = self._changeform_view  # type: ignore[attr-defined]
        response: HttpResponse = view(request, object_id, form_url, extra_context)
        return response
