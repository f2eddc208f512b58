from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.http import HttpRequest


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
