from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Q
from django.http import HttpRequest

from accounts import names
from games.starts.base import whole_number


class PageAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """An admin whose list has columns that are looked up once, for just the rows on the page."""

    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    class Media:
        css = {"all": ["marbles/pieces.css", "editor/admin.css"]}

    def describe_page(self, rows: Sequence[Any]) -> None:
        """Attach to each row what its columns need."""
        raise NotImplementedError

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        describe_page = self.describe_page

        class DescribedList(ChangeList):
            def get_results(self, request: HttpRequest) -> None:
                super().get_results(request)
                describe_page(list(self.result_list))

        return DescribedList


def by_name_or_number(term: str) -> Q:
    """For a search among rows that have a player. A guest's name is never shown, so never found."""
    key = names.key_of(term)
    if (number := whole_number(key.removeprefix("#"))) >= 0:
        return Q(pk=number) | Q(player__name_key=key)
    return Q(player__is_guest=False, player__name_key__contains=key)
