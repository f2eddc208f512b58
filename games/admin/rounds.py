"""Rounds and their histories, to read only. Seeds and watch links are never shown."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from games.admin.base import PageAdmin
from games.catalogue import GAMES
from games.models import Round
from games.rounds import log
from games.rounds.entry import from_ms
from games.templatetags.threefall import clock

MOVES_PER_PAGE = 100
TERMS = ["player", "game", "title", "revision", "purpose", "deadline"]
COUNTERS = ["progress", "score", "moves", "undos", "rainbows_used", "hints", "active_time", "over"]


class GameFilter(admin.SimpleListFilter):
    """Django's own filter would read the whole table to learn which games there are."""

    title = parameter_name = "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(game.name, game.title) for game in GAMES.values()]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(game=self.value()) if self.value() in GAMES else queryset


class RoundAdmin(PageAdmin):
    list_display = ["id", "player", "title", *COUNTERS, "played_at"]
    list_display_links = ["id", "title"]
    list_select_related = ["player"]
    list_filter = [GameFilter, "purpose"]
    search_fields = ["player__username", "title", "id__exact"]
    search_help_text = "A player’s name, a level’s title or a round’s number."
    ordering = ["-id"]
    sortable_by = ["id", "played_at"]
    actions = None
    fields = [*TERMS, "started_at", "played_at", *COUNTERS]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Round | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Round | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django lets a URL filter on any column, which would give away a seed letter by letter."""
        return lookup in {"game", "purpose__exact", "player__id__exact", "revision__id__exact"}

    def describe_page(self, rows: Sequence[Any]) -> None:
        for round, head in zip(rows, log.latest([round.pk for round in rows]), strict=True):
            round.head = head

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if round := super().get_object(request, *args, **kwargs):
            self.describe_page([round])
        return round

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        # Versions count up from zero, so a page is a range of the key, with no counting.
        round = context["original"]
        pages = Paginator(range(round.head.version + 1), MOVES_PER_PAGE)
        page = pages.get_page(request.GET.get("page"))
        # Staff may be entrants too.
        entries = [] if round.sealed else log.between(round.pk, page[0], page[-1])
        context |= {
            "page": page,
            "page_numbers": pages.get_elided_page_range(page.number),
            "history": [(entry, from_ms(entry.at_ms)) for entry in entries],
        }
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description="Cleared or level")
    def progress(self, round: Any) -> object:
        return round.head.progress

    def score(self, round: Any) -> object:
        return round.head.score

    def moves(self, round: Any) -> object:
        return round.head.moves

    def undos(self, round: Any) -> object:
        return round.head.undos

    def rainbows_used(self, round: Any) -> object:
        return round.head.spent if round.kind.spent_key else None

    def active_time(self, round: Any) -> str:
        return clock(max(round.active_ms, round.head.active_ms))

    @admin.display(boolean=True)
    def over(self, round: Any) -> bool:
        return bool(round.head.over)
