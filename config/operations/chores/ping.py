"""Telling the host's monitor of a good backup."""

import logging
from threading import Thread

import requests
from django.conf import settings

SECONDS = 10

logger = logging.getLogger(__name__)


def tell_the_monitor() -> None:
    """On a thread of its own, for which nothing waits."""
    if settings.BACKUP_PING_URL:
        Thread(target=_fetch, name="ping", daemon=True).start()


def _fetch() -> None:
    """The URL is a secret, so the log gets only the kind of failure."""
    try:
        with requests.get(settings.BACKUP_PING_URL, timeout=SECONDS, stream=True) as answer:
            cause = "" if answer.ok else f"status {answer.status_code}"
    except (OSError, ValueError) as error:
        cause = type(error).__name__
    if cause:
        logger.warning("The backup is good, but THREEFALL_BACKUP_PING_URL failed: %s.", cause)
