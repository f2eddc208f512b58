"""What every page request passes through. The asynchronous ones cost no thread."""

import asyncio
import logging
import time

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.decorators import async_only_middleware
from django.utils.translation import gettext as _

from config.database import sqlite
from config.web.errors import CANNOT_SAVE, unavailable
from plumbing.connections import give_up_turn
from plumbing.types import AsyncHandler, Handler

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
READS_AT_ONCE = 8
WRITES_AT_ONCE = 6
WAITING_FOR_THE_PROVIDER = 6
PATIENCE_SECONDS = 20


logger = logging.getLogger("threefall.access")


@async_only_middleware
def content_security_policy(get_response: AsyncHandler) -> AsyncHandler:
    async def middleware(request: HttpRequest) -> HttpResponse:
        response = await get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


@async_only_middleware
def access_log(get_response: AsyncHandler) -> AsyncHandler:
    if not settings.ACCESS_LOG:
        raise MiddlewareNotUsed

    async def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = await get_response(request)
        asked = request.META.get("REMOTE_ADDR"), request.method, request.path
        took = 1000 * (time.monotonic() - started)
        logger.info("%s %s %s %d %.0f ms", *asked, response.status_code, took)
        return response

    return middleware


@async_only_middleware
def limit_concurrency(get_response: AsyncHandler) -> AsyncHandler:
    """Django runs every request at once, so a burst would drain the pool and starve the moves.

    Posts have their own queue: a class that is signing in holds up nobody's pages. So do
    the pages that wait for the provider of single sign-on, which may be slow.
    """
    reads, writes = asyncio.Semaphore(READS_AT_ONCE), asyncio.Semaphore(WRITES_AT_ONCE)
    waits = asyncio.Semaphore(WAITING_FOR_THE_PROVIDER)

    async def middleware(request: HttpRequest) -> HttpResponse:
        places = writes if request.method == "POST" else reads
        if settings.OIDC and request.path.startswith(reverse("oidc_sign_in")):
            places = waits
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await places.acquire()
        except TimeoutError:
            return await sync_to_async(unavailable)(_("The server is too busy just now."))
        held, loop = [places], asyncio.get_running_loop()

        def release() -> None:
            if held:
                held.pop().release()

        before = give_up_turn.set(lambda: held and loop.call_soon_threadsafe(release))
        try:
            return await get_response(request)
        finally:
            give_up_turn.reset(before)
            release()

    return middleware


def refuse_what_cannot_be_saved(get_response: Handler) -> Handler:
    """Refuses a POST if SQLite's disk is full or its file is read-only.

    In that state some writes still succeed, so the request could be carried out in part.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method == "POST" and (obstacle := sqlite.obstacle()):
            logging.getLogger("threefall.database").error(obstacle)
            return unavailable(CANNOT_SAVE)
        return get_response(request)

    return middleware


@async_only_middleware
def show_redirects_to_scripts(get_response: AsyncHandler) -> AsyncHandler:
    """A script cannot read where a redirect leads without fetching it. See shell/forms.js."""

    async def middleware(request: HttpRequest) -> HttpResponse:
        response = await get_response(request)
        if "Location" in response and request.headers.get("X-Redirect") == "manual":
            response.status_code = 200
        return response

    return middleware
