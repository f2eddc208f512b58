"""Reads a layout as people type, paste and save it. The paste box and the commands all use this."""

import json
import re

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.marbles.rules.board import COLOURS, NAMES, SIZE, STRIDE

LIMIT = 64 * 1024
"""In bytes."""

_SYMBOLS = {*COLOURS, ".", "*"}
_FILLER = re.compile(r"""[\s,;"'/]""")
_EMPTY_ROW = re.compile(r"""[ "']*(?:[,;\t][ "']*){6,}""")


class BadLayout(ValueError):
    """The message says where the layout is wrong, and why."""


def read_layout(typed: str | bytes) -> str:
    """The clean form, seven rows joined by "/". It need not obey the rules: see `faults`."""
    data = typed[: LIMIT + 1].encode(errors="replace") if isinstance(typed, str) else typed
    if len(data) > LIMIT:
        raise BadLayout(_("A layout may take up at most %(most)d KiB.") % {"most": LIMIT // 1024})
    text = data.decode(json.detect_encoding(data), errors="replace")
    title, rows = _title_and_rows(lines := text.splitlines())
    if len(rows) < SIZE:  # A spreadsheet's empty rows are padding, unless the grid needs them.
        whole = _title_and_rows(["." * SIZE if _EMPTY_ROW.fullmatch(x) else x for x in lines])
        title, rows = whole if len(whole[1]) == SIZE else (title, rows)
    clean = [_read_row(row, index) for index, row in enumerate(rows[:SIZE])]
    if len(rows) > SIZE:
        cause = _("Row 8, “%(text)s”, is one too many: a layout has 7.")
        raise BadLayout(cause % {"text": _excerpt(rows[SIZE])})
    if len(rows) < SIZE:
        if title:
            cause = _("Row %(row)d is missing: a layout has 7 rows below the title “%(title)s”.")
        else:
            cause = _("Row %(row)d is missing: a layout has 7 rows.")
        raise BadLayout(cause % {"row": len(rows) + 1, "title": _excerpt(title)})
    return "/".join(clean)


def _title_and_rows(lines: list[str]) -> tuple[str, list[str]]:
    lines = [line for line in lines if _FILLER.sub("", line)]
    title = lines.pop(0) if len(lines) > 1 and _starts_with_a_title(lines) else ""
    return title, _rows(lines)


def _starts_with_a_title(lines: list[str]) -> bool:
    """A row with a slip in it must be reported, and never dropped as a title."""
    letters = _FILLER.sub("", lines[0]).upper()
    symbols = sum(letter in _SYMBOLS for letter in letters)
    others = len(letters) - symbols
    if len(_rows(lines[1:])) == SIZE:  # The grid is whole without it.
        return not (symbols >= SIZE - 1 and (others == 0 or len(letters) == SIZE))
    could_be_a_row = symbols >= SIZE - 1 and others <= 2
    return not (could_be_a_row or len(lines) == len(letters) == SIZE)


def _rows(lines: list[str]) -> list[str]:
    return [row for line in lines for row in line.split("/") if _FILLER.sub("", row)]


def _read_row(row: str, index: int) -> str:
    cells = _split(row)

    def refusal(cause: str, column: int) -> BadLayout:
        text = _excerpt("".join(cells[column : column + 1]))
        cell = NAMES[index * STRIDE + min(column, SIZE - 1)]
        return BadLayout(
            cause % {"row": index + 1, "cell": cell, "text": text, "count": len(cells)}
        )

    for column, cell in enumerate(cells[:SIZE]):
        if cell.upper() not in _SYMBOLS:
            cause = _(
                "Row %(row)d, cell %(cell)s: “%(text)s” is not a colour. Write R, G, B, Y or P, or"
                " a full stop for the gap."
            )
            raise refusal(cause, column)
    if len(cells) > SIZE:
        cause = ngettext(
            "Row %(row)d has %(count)d cell, and a row has 7: “%(text)s” lies beyond cell"
            " %(cell)s.",
            "Row %(row)d has %(count)d cells, and a row has 7: “%(text)s” lies beyond cell"
            " %(cell)s.",
            len(cells),
        )
        raise refusal(cause, SIZE)
    if len(cells) < SIZE:
        cause = _("Row %(row)d ends before cell %(cell)s: it has %(count)d of its 7 cells.")
        if index == SIZE // 2:
            cause += " " + _("Write a full stop for the gap on d4.")
        raise refusal(cause, len(cells))
    return "".join(cells).upper()


def _split(row: str) -> list[str]:
    separator = "[,;]" if re.search("[,;]", row) else "\t"
    fields = [field.strip().strip("\"'").strip() for field in re.split(separator, row)]
    filled = [field for field in fields if field]
    if len(filled) == 1 and (len(filled[0]) > 1 or len(fields) < SIZE):  # The row is in one cell.
        return list("".join(filled[0].split()))
    while len(fields) > SIZE and not fields[-1]:  # A spreadsheet pads rows to its widest.
        fields.pop()
    return [field or "." for field in fields]


def _excerpt(text: str) -> str:
    """Short, and with control characters spelled out, as it may be printed to a terminal."""
    return repr(text.strip()[:30])[1:-1]
