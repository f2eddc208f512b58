"""Rounds and their histories, to read only. Seeds and watch links are never shown."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import BadRequest, PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from accounts import names
from accounts.models import Player
from games.admin import downloads
from games.admin.base import PageAdmin, by_name_or_number
from games.admin.progress import progress_on
from games.engine.catalogue import GAMES
from games.models import Level, Purpose, Round
from games.rounds import current, log
from games.rounds.entry import from_ms, now_ms
from games.rounds.referee import Referee
from games.starts.base import whole_number
from games.starts.by_game import starts_of
from games.templatetags.threefall import clock
from games.views.replays import replay_of, turns_of
from plumbing.spreadsheets import Spreadsheet

MOVES_PER_PAGE = 100
TERMS = ["player", "game", "title", "revision", "purpose", "deadline"]
COUNTERS = ["progress", "score", "moves", "undos", "rainbows_used", "hints", "active_time"]


class GameFilter(admin.SimpleListFilter):
    """Django's own filter would read the whole table to learn which games there are."""

    title, parameter_name = _("game"), "game"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [(game.name, game.title) for game in GAMES.values()]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(game_name=self.value()) if self.value() in GAMES else queryset


class PurposeFilter(admin.SimpleListFilter):
    title, parameter_name = _("purpose"), "purpose__exact"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        offered = [each for each in Purpose if settings.COMPETITIONS or each != Purpose.COMPETITION]
        return [(each.value, each.label) for each in offered]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(purpose=self.value()) if self.value() else queryset


class OverFilter(admin.SimpleListFilter):
    title, parameter_name = _("Status"), "over"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("no", _("Unfinished")), ("yes", _("Over"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        """An unfinished round has a move, and can still be played on."""
        rounds = queryset.alias(has_ended=log.of_the_latest("over"))
        over = Q(has_ended=True) | Q(deadline__isnull=False, deadline__lt=timezone.now())
        return {"yes": rounds.filter(over), "no": rounds.begun().exclude(over)}.get(
            self.value() or "", queryset
        )


class RoundAdmin(PageAdmin):
    list_display = ["id", "player", "title", "played_at", "over", *COUNTERS]
    list_display_links = ["id", "title"]
    list_select_related = ["player"]
    list_filter = [GameFilter, PurposeFilter, OverFilter, "played_at"]
    search_fields = ["id"]  # Only to show the box. See `get_search_results`.
    search_help_text = _("A player’s name, a level’s title or a round’s number.")
    ordering = ["-id"]
    sortable_by = ["id", "played_at"]
    actions = None

    def get_fields(self, request: HttpRequest, obj: Round | None = None) -> Any:
        lacking = "rainbows_used" if obj and not obj.game.spent_key else ""
        counters = [key for key in COUNTERS if key != lacking]
        return [*TERMS, "started_at", "played_at", *counters, "over"]

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        """A level is found by the title that the list shows, which is not stored."""
        if not (wanted := names.key_of(search_term)):
            return queryset, False
        found = by_name_or_number(wanted)
        if whole_number(wanted) < 0:
            every = Level.objects.select_related("pack")
            levels = [each.pk for each in every if wanted in names.key_of(str(each))]
            found |= Q(revision__level__in=levels) | Q(title_values__name__icontains=wanted)
        return queryset.filter(found), False

    def get_urls(self) -> list[URLPattern]:
        views = [
            self.replay_view,
            self.results_view,
            self.players_by_level_view,
            self.progress_view,
        ]
        replay, results, table, progress = map(self._for_viewers, views)
        return [
            path("progress/<int:id>/", progress, name="games_round_progress"),
            path("<int:round_id>/replay/", replay, name="games_round_replay"),
            path("<int:round_id>/replay/<int:chunk>/", replay),
            path("results.csv", results, name="games_round_results"),
            path("players-by-level.csv", table, name="games_round_players_by_level"),
            *super().get_urls(),
        ]

    def _for_viewers(self, view: Any) -> Any:
        def guarded(request: HttpRequest, **values: int) -> Any:
            if not self.has_view_permission(request):
                raise PermissionDenied
            return view(request, **values)

        return self.admin_site.admin_view(require_safe(guarded))

    def results_view(self, request: HttpRequest) -> Spreadsheet:
        """Of the rounds that the list's search and filters have chosen."""
        try:
            return downloads.results(self.get_changelist_instance(request).queryset)
        except IncorrectLookupParameters:
            raise BadRequest from None

    def players_by_level_view(self, request: HttpRequest) -> Spreadsheet:
        """Includes players without a round only for staff who may view the list of players."""
        players = self.admin_site.get_model_admin(Player)
        return downloads.players_by_level(with_idle_players=players.has_view_permission(request))

    def progress_view(self, request: HttpRequest, id: int) -> HttpResponse:
        """A player without a round is shown only to those who may view players."""
        may_see_all = self.admin_site.get_model_admin(Player).has_view_permission(request)
        if not (player := get_object_or_404(Player, pk=id)).rounds.exists() and not may_see_all:
            raise Http404
        context = {
            "title": _("Progress of %(name)s") % {"name": player},
            "whose": player,
            "games": [
                (game, progress_on(player, starts_of(game).picker.offered()))
                for game in GAMES.values()
            ],
        }
        context |= self.admin_site.each_context(request)
        return render(request, "admin/games/round/progress.html", context)

    def replay_view(self, request: HttpRequest, round_id: int, chunk: int | None = None) -> Any:
        if (round := get_object_or_404(Round, pk=round_id)).sealed:  # Staff may be entrants too.
            raise PermissionDenied(_("Its moves are hidden until its competition has ended."))
        return replay_of(request, current.now(round)) if chunk is None else turns_of(round, chunk)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Round | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Round | None = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django lets a URL filter on any column, which would give away a seed letter by letter."""
        filters = {"game", "purpose__exact", "over", "played_at__gte", "played_at__lt"}
        return lookup in filters | {"player__id__exact", "revision__id__exact"}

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
        referee = Referee.of(round)
        context |= {
            "page": page,
            "page_numbers": pages.get_elided_page_range(page.number),
            "history": [
                (entry, from_ms(entry.at_ms), referee.engine.view(referee.position(entry)))
                for entry in entries
            ],
        }
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description=_("Game"))
    def game(self, round: Round) -> str:
        return str(round.game)

    @admin.display(description=_("Title"))
    def title(self, round: Round) -> str:
        return round.title

    @admin.display(description=_("Cleared or level"))
    def progress(self, round: Any) -> object:
        return round.head.progress

    @admin.display(description=_("Score"))
    def score(self, round: Any) -> object:
        return round.head.score

    @admin.display(description=_("Moves"))
    def moves(self, round: Any) -> object:
        return round.head.moves

    @admin.display(description=_("Undos"))
    def undos(self, round: Any) -> object:
        return round.head.undos

    @admin.display(description=_("Rainbows used"))
    def rainbows_used(self, round: Any) -> object:
        return round.head.spent if round.game.spent_key else None

    @admin.display(description=_("Active time"))
    def active_time(self, round: Any) -> str:
        return clock(round.head.time_given(round.active_ms))

    @admin.display(description=_("Over"), boolean=True)
    def over(self, round: Any) -> bool:
        return bool(round.head.over or Referee.of(round).is_late(now_ms()))
