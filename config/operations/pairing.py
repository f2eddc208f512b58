"""Checking that the database, the data folder and the secret key belong together.

Without this, a lost database would quietly become a new site, and a lost key a new key.
"""

import secrets
import shlex
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.management import CommandError

from config.database import schema
from config.models import SiteRecord
from config.operations import site_record
from config.operations.backups import folder
from config.operations.site_record import FolderRecord, fingerprint
from games.models import Level


class Consent(NamedTuple):
    """The mismatches that the host says are meant. Each is an option of `threefall prepare`."""

    new_site: bool = False
    accept_database: bool = False
    accept_new_key: bool = False


NO_CONSENT = Consent()


def check(consent: Consent = NO_CONSENT) -> None:
    """Raises a CommandError that names the cause and the remedies. It changes nothing."""
    row, own = site_record.in_database(), site_record.in_folder()
    if not row and not schema.has_rows(Level):  # Every prepared site has levels.
        if (own or site_record.static_stamp().exists() or folder.kept()) and not consent.new_site:
            raise CommandError(_empty_database(own))
        return
    if own and not consent.accept_database and (cause := _difference(row, own)):
        raise CommandError(
            f"The database {site_record.location()} {cause}. {_advice_on_the_url(own)} To use this "
            "database from now on, run `threefall prepare --accept-database`."
        )
    if row and row.key != fingerprint(settings.SECRET_KEY) and not consent.accept_new_key:
        raise CommandError(_wrong_key(row))


def record(consent: Consent = NO_CONSENT) -> SiteRecord:
    """Stores the site's id in the database and the folder. Call it after `check` and migrating."""
    key, own = fingerprint(settings.SECRET_KEY), site_record.in_folder()
    if consent.new_site or (consent.accept_database and own):
        site, generation = secrets.token_hex(16), 0
    else:
        site, generation = (own.site, own.generation) if own else (key, 0)
    first = {"site": site, "generation": generation, "key": key}
    row, _ = SiteRecord.objects.get_or_create(first, pk=1)
    if consent.accept_new_key:
        row.key = key
        row.save(update_fields=["key"])
    site_record.keep_in_folder(row)
    return row


def record_a_restore(site: str, replaced: SiteRecord | None) -> None:
    """The new generation is above all earlier ones, so their databases count as out of date."""
    earlier = (replaced, site_record.in_database(), site_record.in_folder())
    fields = {
        "site": site,
        "generation": 1 + max((each.generation for each in earlier if each), default=0),
        "key": fingerprint(settings.SECRET_KEY),
        "roll_call": False,
    }
    site_record.keep_in_folder(SiteRecord.objects.update_or_create(fields, pk=1)[0])


def _difference(row: SiteRecord | None, own: FolderRecord) -> str:
    if not row:  # Going back to version 2.0 leaves the folder's own database without its row.
        is_in_place = site_record.location() == own.location
        return "" if is_in_place else "is not the one that this data folder was last used with"
    if row.site != own.site:
        return "belongs to another site than this data folder does"
    if row.generation < own.generation:
        return "is an outdated copy of this site, from before its latest restore"
    return ""


def _advice_on_the_url(own: FolderRecord | None) -> str:
    if own and own.location != site_record.location():
        return f"Check DATABASE_URL: the site's database was {own.location}."
    return "Check DATABASE_URL, or put the site's own database back."


def _empty_database(own: FolderRecord | None) -> str:
    backups = [each for each in folder.kept() if not own or each.site == own.site]
    if own and own.location != site_record.location() and Path(own.location).is_file():
        advice = "That file is still there. To move the site, back it up and restore the backup."
    elif backups:
        advice = (
            f"If it is lost, run `threefall restore {shlex.quote(str(backups[0].path))}`, which "
            f"has what was played until {backups[0].made_at:%Y-%m-%d %H:%M} UTC."
        )
    else:
        advice = "If it is lost, run `threefall restore BACKUP`."
    return (
        f"The database {site_record.location()} is empty, but the data folder {settings.DATA_DIR} "
        f"has had a site. {_advice_on_the_url(own)} {advice} If you mean to start a new site, run "
        "`threefall prepare --new-site`."
    )


def _wrong_key(row: SiteRecord) -> str:
    backups = [each.path for each in folder.kept() if each.key == row.key]
    return (
        f"{settings.SECRET_KEY_FILE} is not the secret key of the database "
        f"{site_record.location()}: it was lost or replaced, or this is another data folder. Check "
        "THREEFALL_DATA_DIR, copy the site's secret-key here, or take it from a backup with "
        f"`threefall restore --key-only {shlex.quote(str(backups[0])) if backups else 'BACKUP'}`. "
        "If it is gone for good, run `threefall prepare --accept-new-key`, which signs everyone "
        "out and parts guests from their rounds."
    )
