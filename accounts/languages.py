"""Which language a visitor gets: the one that they have chosen, or else their browser's.

A player's choice is one of their preferences. A cookie holds a copy, for responses that do not load
the player: sockets, files and early error pages.
"""

from collections.abc import Iterable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, parse_cookie
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.decorators import async_only_middleware

from accounts.cookies import keep
from accounts.preferences import AUTOMATIC
from accounts.visitors import current_player
from plumbing.types import AsyncHandler, Handler


def asked_in(headers: Iterable[tuple[bytes, bytes]]) -> str:
    """From a request's raw headers, whose names may be in any case."""
    found = {name.lower(): value.decode("latin-1") for name, value in headers}
    request = HttpRequest()
    request.COOKIES = parse_cookie(found.get(b"cookie", ""))
    request.META["HTTP_ACCEPT_LANGUAGE"] = found.get(b"accept-language", "")
    return translation.get_language_from_request(request)


def mirror(response: HttpResponse, picked: str) -> None:
    if picked == AUTOMATIC:
        response.delete_cookie(settings.LANGUAGE_COOKIE_NAME)
    else:
        keep(response, settings.LANGUAGE_COOKIE_NAME, picked)


@async_only_middleware
def speak_as_asked(
    get_response: AsyncHandler,
) -> AsyncHandler:
    """Django's own middleware would cost each request two trips to a thread."""

    async def middleware(request: HttpRequest) -> HttpResponse:
        with translation.override(translation.get_language_from_request(request)):
            response = await get_response(request)
        if "immutable" not in response.get("Cache-Control", ""):
            patch_vary_headers(response, ["Accept-Language"])
        return response

    return middleware


def follow_the_player(
    get_response: Handler,
) -> Handler:
    """Updates the cookie after a sign-in, or after the language was changed on another device."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "." in request.path.rpartition("/")[2]:  # A file is the same for every player.
            return get_response(request)
        player = current_player(request)
        picked = player.preferences.get("language") if player else None
        mirrored = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, AUTOMATIC)
        if picked in (None, mirrored):
            return get_response(request)
        request.COOKIES[settings.LANGUAGE_COOKIE_NAME] = picked
        with translation.override(translation.get_language_from_request(request)):
            response = get_response(request)
        if settings.LANGUAGE_COOKIE_NAME not in response.cookies:
            mirror(response, str(picked))
        return response

    return middleware
