"""Log lines that give no secret away and that nobody can forge."""

import logging
import re
import textwrap

import django.db

SECRETS = re.compile(
    r"""
    (?<=/) (?=[\w:%~-]*[0-9A-Z]) [\w:%~-]{10,}    # A token or a key in a path.
    | (?<=/\?) \S+                                # A query, which may name such a path.
    | \b (?=[a-z]*[0-9]) [a-z0-9]{32} \b          # A session's key.
    """,
    re.VERBOSE,
)
OUTAGES_BY_ANOTHER_NAME = ("25006", "25P03")
"""PostgreSQL's codes for a read-only database, and for a transaction that it found abandoned."""


class Formatter(logging.Formatter):
    """Indents all lines of a record but the first, so that user input cannot forge a record."""

    def format(self, record: logging.LogRecord) -> str:
        line, trace = record.getMessage(), ""
        if record.exc_info and (error := record.exc_info[1]):
            if is_outage(error):
                line += f" (the database failed: {first_line(error)})"
            elif getattr(record, "status_code", 500) >= 500:  # Below that, the fault is not ours.
                lines = self.formatException(record.exc_info).split("\n")
                trace = "\n" + textwrap.indent("\n".join(map(_printable, lines)), "    ")
        text = SECRETS.sub("***", _printable(line) + trace)
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {text}"


def is_outage(error: BaseException | None) -> bool:
    if isinstance(error, django.db.InternalError):
        return getattr(error.__cause__, "sqlstate", "") in OUTAGES_BY_ANOTHER_NAME
    return isinstance(error, django.db.OperationalError | django.db.InterfaceError)


def first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0]


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
