"""Both apps are always installed, so that migrations never depend on a flag. Views check it."""

from collections.abc import Callable
from functools import wraps
from typing import Literal, ParamSpec, TypeVar

from django.conf import settings
from django.contrib import admin
from django.http import Http404, HttpRequest
from django.urls import URLPattern

A = ParamSpec("A")
R = TypeVar("R")
Flag = Literal["RANKINGS", "COMPETITIONS"]


def behind(flag: Flag, patterns: list[URLPattern]) -> list[URLPattern]:
    """The same routes, answering 404 while the flag is off."""

    def guard(view: Callable[A, R]) -> Callable[A, R]:
        @wraps(view)
        def guarded(*args: A.args, **kwargs: A.kwargs) -> R:
            if not getattr(settings, flag):
                raise Http404
            return view(*args, **kwargs)

        return guarded

    return [
        URLPattern(route.pattern, guard(route.callback), route.default_args, route.name)
        for route in patterns
    ]


class FlaggedAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    flag: Flag
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[URLPattern]:
        return behind(self.flag, super().get_urls())

    def has_module_permission(self, request: HttpRequest) -> bool:
        return getattr(settings, self.flag) and super().has_module_permission(request)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """By default any column can be filtered on, which would let staff guess a secret."""
        return lookup in {"id", *(f"{name}__exact" for name in self.list_filter)}
