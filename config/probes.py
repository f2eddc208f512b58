"""/healthz and /metrics. Monitors ask by IP address, so these answer ahead of the host check."""

import logging
from functools import cache

import django.db
import prometheus_client
import redis
from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.logs import first_line
from config.middleware import View
from games.models import Level

logger = logging.getLogger(__name__)


def answer_probes(get_response: View) -> View:
    views: dict[str, View] = {"/healthz": health}
    if settings.METRICS_TOKEN:
        views["/metrics"] = metrics
    return lambda request: views.get(request.path.removesuffix("/"), get_response)(request)


@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    """Without Redis people can still play, so that is no reason to restart or avoid a process."""
    parts = {"database": _database()} | ({"redis": _redis()} if settings.REDIS_URL else {})
    if parts["database"] != "ok":
        return JsonResponse({"status": "down"} | parts, status=503)
    return JsonResponse({"status": "degraded" if "down" in parts.values() else "ok"} | parts)


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    """By token and not by address: through a local proxy, everyone may seem to be on loopback."""
    offered = request.headers.get("Authorization", "")
    if not constant_time_compare(offered, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    figures = prometheus_client.generate_latest()
    return HttpResponse(figures, content_type=prometheus_client.CONTENT_TYPE_LATEST)


def _database() -> str:
    try:
        Level.objects.exists()
    except django.db.Error as error:
        logger.warning("The database failed: %s", first_line(error))
        return "down"
    return "ok"


def _redis() -> str:
    try:
        _redis_client().ping()
    except redis.RedisError:
        return "down"
    return "ok"


@cache
def _redis_client() -> redis.Redis:
    return redis.Redis.from_url(settings.REDIS_URL, socket_timeout=1, socket_connect_timeout=1)
