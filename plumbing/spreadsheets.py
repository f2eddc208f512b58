"""Tables as CSV files that open rightly in a spreadsheet."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import chain, islice

from django.utils import formats, timezone, translation
from django.utils.dates import MONTHS, WEEKDAYS
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from plumbing.streaming import PacedResponse

Cell = str | int | datetime | None
Row = Sequence[Cell]

ROWS_PER_CHUNK = 100
_WORD_AND_NUMBER = re.compile(r"([^\W\d_]{3,})\W*\d")


class Spreadsheet(PacedResponse):
    """`rows` are read as they are sent. Ask for fewer to a chunk if each takes a query."""

    def __init__(
        self, name: str, headings: Row, rows: Iterable[Row], per_chunk: int = ROWS_PER_CHUNK
    ) -> None:
        chunks = _chunks(chain([headings], rows), per_chunk, translation.get_language())
        super().__init__(chunks, content_type="text/csv; charset=utf-8")
        file = f"{name}-{timezone.localdate()}.csv"
        self["Content-Disposition"] = content_disposition_header(True, file) or ""


def with_the_zone(heading: str) -> str:
    """For a column of times. A spreadsheet reads a time that names its own zone as text."""
    zone = timezone.get_default_timezone_name()
    return _("%(heading)s (%(zone)s)") % {"heading": heading, "zone": zone}


def _chunks(rows: Iterator[Row], per_chunk: int, language: str) -> Iterator[bytes]:
    yield codecs.BOM_UTF8  # Without it, Excel assumes the computer's own code page.
    while True:
        text = io.StringIO()
        with translation.override(language):
            calendar = _calendar_words()
            for_now = islice(rows, per_chunk)
            cells = ([_write(cell, calendar) for cell in row] for row in for_now)
            csv.writer(text, delimiter=_separator()).writerows(cells)
        if not text.tell():
            return
        yield text.getvalue().encode()


def _separator() -> str:
    """Excel expects a semicolon wherever the comma is the decimal sign."""
    return ";" if formats.get_format("DECIMAL_SEPARATOR") == "," else ","


def _calendar_words() -> set[str]:
    """In English and the reader's language, with every abbreviation."""
    words = [*MONTHS.values(), *WEEKDAYS.values()]
    names = [word.casefold() for word in words]
    with translation.override(None):
        names += [word.casefold() for word in words]
    return {name[:length] for name in names for length in range(3, len(name) + 1)}


def _write(cell: Cell, calendar: set[str]) -> str | int | None:
    if isinstance(cell, datetime):
        return f"{cell.astimezone(timezone.get_default_timezone()):%Y-%m-%d %H:%M:%S}"
    if isinstance(cell, str):
        return f"'{cell}" if cell and _could_be_misread(cell, calendar) else cell
    return None if cell is None else int(cell)


def _could_be_misread(text: str, calendar: set[str]) -> bool:
    """As a formula, a number, a date or a truth value. Quotation marks prevent none of those."""
    text = unicodedata.normalize("NFKC", text).casefold()
    dated = _WORD_AND_NUMBER.match(text)
    return (
        not text[0].isalpha()
        or text.strip() in ("true", "false")
        or bool(dated and dated[1] in calendar)
    )
