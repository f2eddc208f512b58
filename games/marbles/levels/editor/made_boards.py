"""Players' boards, as staff see them."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts import names
from games.admin.base import PageAdmin
from games.models import MadeBoard, WithdrawnBy
from games.progress.figures import figures_by_saved_start
from games.starts import made


class MadeBoardAdmin(PageAdmin):
    list_display = ["miniature", "name", "maker", "status", "copy", "plays", "made_at"]
    list_display_links = None
    list_filter = ["withdrawn_by"]
    list_select_related = ["start", "maker"]
    fields = readonly_fields = ("miniature", "name", "maker", "status", "made_at")
    search_fields = ["title"]
    search_help_text = _("A title, a maker’s name, or a board’s link.")
    actions = ["remove_titles", "withdraw", "offer_again"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if not (term := search_term.strip()):
            return queryset, False
        code = term.partition("?")[0].rstrip("/").rpartition("/")[2]
        by_name = Q(maker__is_guest=False, maker__name_key__contains=names.key_of(term))
        return queryset.filter(Q(title__icontains=term) | Q(start__code=code) | by_name), False

    def describe_page(self, rows: Sequence[Any]) -> None:
        figures = figures_by_saved_start([board.start_id for board in rows])
        for board in rows:
            board.figures = figures[board.start_id]

    @admin.display(description=_("Layout"))
    def miniature(self, board: MadeBoard) -> str:
        return render_to_string("marbles/miniature.html", {"layout": board.start.setup})

    @admin.display(description=_("Title"), ordering="title")
    def name(self, board: MadeBoard) -> str:
        title = gettext("Title removed") if board.title_removed else board.start
        if board.withdrawn_by:
            return format_html("<bdi>{}</bdi>", title)
        return format_html('<a href="{}"><bdi>{}</bdi></a>', board.get_absolute_url(), title)

    @admin.display(description=_("Status"), ordering="withdrawn_by")
    def status(self, board: MadeBoard) -> str:
        return str(WithdrawnBy(board.withdrawn_by).label)

    @admin.display(description=_("Plays"))
    def plays(self, board: Any) -> object:
        return board.figures.plays

    @admin.display(description=_("Pack"))
    def copy(self, board: MadeBoard) -> str:
        url = reverse("admin:games_level_add", query={"board": board.start.code})
        return format_html('<a href="{}">{}</a>', url, gettext("Copy as a draft level"))

    @admin.action(description=_("Remove the titles of selected boards"), permissions=["change"])
    def remove_titles(self, request: HttpRequest, boards: QuerySet[MadeBoard]) -> None:
        for board in (titled := list(boards.exclude(title=""))):
            made.remove_title(board)
        self._report(request, titled, "title")

    @admin.action(description=_("Withdraw selected boards"), permissions=["change"])
    def withdraw(self, request: HttpRequest, boards: QuerySet[MadeBoard]) -> None:
        self._set(request, boards.exclude(withdrawn_by=WithdrawnBy.STAFF), WithdrawnBy.STAFF)

    @admin.action(description=_("Let their makers offer them again"), permissions=["change"])
    def offer_again(self, request: HttpRequest, boards: QuerySet[MadeBoard]) -> None:
        """It is up to the maker, who may have withdrawn it too."""
        self._set(request, boards.filter(withdrawn_by=WithdrawnBy.STAFF), WithdrawnBy.MAKER)

    def _set(self, request: HttpRequest, boards: QuerySet[MadeBoard], by: WithdrawnBy) -> None:
        changed = list(boards)
        boards.update(withdrawn_by=by)
        self._report(request, changed, "Status")

    def _report(self, request: HttpRequest, boards: Sequence[MadeBoard], field: str) -> None:
        for board in boards:
            self.log_change(request, board, [{"changed": {"fields": [field]}}])
        self.message_user(request, _("Boards changed: %(count)d.") % {"count": len(boards)})
