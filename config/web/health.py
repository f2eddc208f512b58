"""/healthz and /metrics. Monitors ask by IP address, so these answer ahead of the host check."""

import asyncio
import logging
import time
from collections.abc import Sequence

import prometheus_client
from asgiref.sync import sync_to_async
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.utils.decorators import async_only_middleware
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.database import sqlite
from games.live import writer
from plumbing import notices
from plumbing.batches import Batches
from plumbing.refusal import Refusal
from plumbing.types import AsyncHandler

ANSWER_SECONDS = 3
REST_SECONDS = 0.1
"""The pause between checks. Anyone may ask and each check is a commit, so requests share one."""

logger = logging.getLogger(__name__)


@async_only_middleware
def answer_probes(get_response: AsyncHandler) -> AsyncHandler:
    views: dict[str, AsyncHandler] = dict.fromkeys(
        ["/healthz", f"{settings.SUB_PATH}/healthz"], health
    )
    if settings.METRICS_TOKEN:
        views["/metrics"] = sync_to_async(metrics)

    async def middleware(request: HttpRequest) -> HttpResponse:
        return await views.get(request.path.removesuffix("/"), get_response)(request)

    return middleware


@require_safe
@never_cache
async def health(request: HttpRequest) -> HttpResponse:
    """Without Redis people can still play, so that is no reason to restart or avoid a process."""
    checks = {"database": _database.passes()}
    if settings.REDIS_URL:
        checks["redis"] = notices.publish("health", {"type": "ping"})
    passed = await asyncio.gather(*checks.values())
    parts = {name: "ok" if ok else "down" for name, ok in zip(checks, passed, strict=True)}
    if parts["database"] != "ok":
        return JsonResponse({"status": "down"} | parts, status=503)
    return JsonResponse({"status": "ok" if all(passed) else "degraded"} | parts)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    """Protected by a token and not by IP address: behind a local proxy, everyone is on loopback."""
    offered = request.headers.get("Authorization", "")
    if not constant_time_compare(offered, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    figures = prometheus_client.generate_latest()
    return HttpResponse(figures, content_type=prometheus_client.CONTENT_TYPE_LATEST)


class _DatabaseCheck:
    """Whether a move could be saved now. It runs one check at a time, however many ask."""

    def __init__(self) -> None:
        self._checks = Batches(self._check_for)
        self._rested_at = 0.0
        self._last_fault = ""

    async def passes(self) -> bool:
        try:
            async with asyncio.timeout(ANSWER_SECONDS):
                fault = await self._checks.submit(None)
        except TimeoutError:
            fault = f"The database gave no answer in {ANSWER_SECONDS} seconds."
        if fault and fault != self._last_fault:
            logger.error("Health is down. %s", fault)
        self._last_fault = fault
        return not fault

    async def _check_for(self, askers: Sequence[None]) -> list[str]:
        await asyncio.sleep(self._rested_at - time.monotonic())
        fault = await _fault()
        self._rested_at = time.monotonic() + REST_SECONDS
        return [fault] * len(askers)


async def _fault() -> str:
    # An open connection may go on writing for a while, to a full disk or a read-only file.
    if obstacle := await asyncio.to_thread(sqlite.obstacle):
        return obstacle
    try:
        await writer.rehearse()
    except Refusal as refusal:
        return str(refusal)
    return ""


_database = _DatabaseCheck()
