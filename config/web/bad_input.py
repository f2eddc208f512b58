"""Kinds of input that no view can use, refused once for all of them."""

from itertools import chain

from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from plumbing.types import Handler


class RefuseBadInput:
    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        # Neither database can store a NUL or a lone surrogate. A form in another charset can send
        # one.
        if (request.encoding or "utf-8").lower() not in ("utf-8", "utf8"):
            request.encoding = "utf-8"
            return _refusal(request, _("Send text as UTF-8."))
        fields = chain(request.GET.lists(), request.POST.lists())
        texts = chain.from_iterable([name, *values] for name, values in fields)
        if any("\0" in text for text in chain([request.path], request.COOKIES.values(), texts)):
            return _refusal(request, _("The request holds a NUL character."))
        # The admin's actions put these into a query unchecked.
        if not all(
            key.isdecimal() and len(key) < 19 for key in request.POST.getlist(ACTION_CHECKBOX_NAME)
        ):
            return _refusal(request, _("Select rows from the list."))
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """Django checks the range of a single id in a query, but not of those in a list."""
        if isinstance(error, OverflowError) and "SQLite INTEGER" in str(error):
            return _refusal(request, _("A number in the request is too large."))
        return None


def _refusal(request: HttpRequest, reason: str) -> HttpResponse:
    return render(request, "400.html", {"reason": reason}, status=400)
