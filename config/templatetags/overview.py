"""The figures on the admin's first page. None of them leaves the site."""

import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from django import template
from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from config.cli import version
from config.operations.backups import archive, folder
from games.progress import activity

register = template.Library()
register.simple_tag(version)
register.simple_tag(activity.playing_now)


class Bar(NamedTuple):
    """In a chart that is 100 high."""

    x: int
    height: float
    day: activity.Day
    value: int


class Chart(NamedTuple):
    title: str
    bars: list[Bar]
    most: int


class Storage(NamedTuple):
    """In bytes."""

    used: int
    free: int
    database: int


@register.simple_tag
def activity_charts() -> list[Chart]:
    days = activity.last_days()
    return [_chart(_("Players"), days, "players"), _chart(_("Rounds"), days, "rounds")]


def _chart(title: str, days: list[activity.Day], field: str) -> Chart:
    most = max(values := [getattr(day, field) for day in days])
    heights = [max(2, 100 * value / most) if value else 0 for value in values]
    bars = zip(range(0, 10 * len(days), 10), heights, days, values, strict=True)
    return Chart(title, [*map(Bar._make, bars)], most)


@register.simple_tag
def last_backup() -> tuple[datetime, int] | None:
    """When this site's was made, and its size."""
    site, _generation = archive.origin()
    with suppress(OSError):  # The next daily backup fails with the cause.
        for backup in folder.kept():
            if backup.site in ("", site):
                return backup.made_at, backup.path.stat().st_size
    return None


@register.simple_tag
def storage() -> Storage:
    """Of the data folder's disk. PostgreSQL may keep the database on another."""
    disk = shutil.disk_usage(Path(settings.DATA_DIR))
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_database_size(current_database())"
            if connection.vendor == "postgresql"
            else "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        )
        return Storage(disk.used, disk.free, cursor.fetchone()[0])


@register.simple_tag
def feature_switches() -> list[tuple[str, bool, str]]:
    """Each one's name, whether it is on, and the variable that changes it."""
    return [
        (_("Rankings"), settings.RANKINGS, "THREEFALL_RANKINGS"),
        (_("Competitions"), settings.COMPETITIONS, "THREEFALL_COMPETITIONS"),
        (_("Guests"), settings.GUESTS, "THREEFALL_GUESTS"),
        (_("Sign-up"), settings.SIGN_UP, "THREEFALL_SIGN_UP"),
        (_("Mail"), settings.MAIL, "EMAIL_URL"),
        (_("Single sign-on"), bool(settings.OIDC), "THREEFALL_OIDC_URL"),
        (_("Backup monitor"), bool(settings.BACKUP_PING_URL), "THREEFALL_BACKUP_PING_URL"),
    ]
