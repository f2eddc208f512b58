"""Reads a layout as people type, paste and save it. The paste box and the commands all use this.

A spreadsheet writes gaps and padding alike, as empty cells. Text that could therefore be two
different boards is refused.
"""

import json
import re

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.marbles.rules.board import COLOURS, NAMES, SIZE, STRIDE
from plumbing.text import normalised, paragraph

LIMIT = 64 * 1024
"""In bytes."""

_SYMBOLS = {*COLOURS, ".", "*"}
_FILLER = re.compile(r"""[\s,;"'/]""")

_Row = list[str]
"""Its cells. An empty one is a gap or padding."""


class BadLayout(ValueError):
    """The message says where the layout is wrong, and why."""


def read_layout(typed: str | bytes) -> str:
    """The clean form, seven rows joined by "/". It need not obey the rules: see `faults`."""
    data = typed[: LIMIT + 1].encode(errors="replace") if isinstance(typed, str) else typed
    if len(data) > LIMIT:
        raise BadLayout(_("A layout may take up at most %(most)d KiB.") % {"most": LIMIT // 1024})
    text = normalised(data.decode(json.detect_encoding(data), errors="replace"))
    title, rows = _title_and_rows(text.replace("\u3002", ".").splitlines())
    rows = _without_padding_columns(_without_padding_rows(rows))
    clean = [_read_row(row, index) for index, row in enumerate(rows[:SIZE])]
    if len(rows) > SIZE:
        cause = _("Row 8, “%(text)s”, is one too many: a layout has 7.")
        raise BadLayout(cause % {"text": _excerpt("".join(rows[SIZE]))})
    if len(rows) < SIZE:
        if title:
            cause = _("Row %(row)d is missing: a layout has 7 rows below the title “%(title)s”.")
        else:
            cause = _("Row %(row)d is missing: a layout has 7 rows.")
        raise BadLayout(cause % {"row": len(rows) + 1, "title": _excerpt(title)})
    return "/".join(clean)


def _rows(lines: list[str]) -> list[_Row]:
    """Without blank lines. A spreadsheet's empty rows stay."""
    rows = (_cells(row) for line in lines for row in line.split("/"))
    return [row for row in rows if any(row) or len(row) >= SIZE]


def _cells(row: str) -> _Row:
    separator = "[,;]" if re.search("[,;]", row) else "\t"
    fields = [field.strip().strip("\"'").strip() for field in re.split(separator, row)]
    filled = [field for field in fields if field]
    if len(filled) == 1 and (len(filled[0]) > 1 or len(fields) < SIZE):  # The row is in one cell.
        return list("".join(filled[0].split()))
    return fields


def _title_and_rows(lines: list[str]) -> tuple[str, list[_Row]]:
    written, every = [n for n, line in enumerate(lines) if _FILLER.sub("", line)], _rows(lines)
    if len(written) < 2:
        return "", every
    title, below = lines[written[0]], _rows(lines[written[0] + 1 :])
    return ("", every) if _is_a_row(next(filter(any, every)), below) else (title, below)


def _is_a_row(first: _Row, below: list[_Row]) -> bool:
    """A row with a slip in it must be reported, and never dropped as a title."""
    is_whole_without = (filled := sum(map(any, below))) <= SIZE <= len(below)
    if len(first[0]) == 1 and not any(first[1:]) and is_whole_without:
        if filled == SIZE or len(first) < SIZE:
            return False
        cause = _(
            "“%(text)s” could be a title or a row. Remove it, or write a full stop in each gap."
        )
        raise BadLayout(cause % {"text": _excerpt(first[0])})
    if len(first[0]) > 1 and sum(map(bool, first)) <= SIZE // 2:  # Words in a few cells.
        return False
    slips = sum(cell.upper() not in _SYMBOLS for cell in first if cell)
    is_nearly_one = len(first) - slips >= SIZE - 1 and slips <= 2
    if is_whole_without:
        return is_nearly_one and (not slips or len(first) == SIZE or "" in first)
    return is_nearly_one or len(first) == filled + 1 == SIZE


def _without_padding_rows(rows: list[_Row]) -> list[_Row]:
    """Empty rows are padding, unless the grid needs them."""
    spare = len(rows) - SIZE
    empty = [n for n, row in enumerate(rows) if not any(row)]
    if 0 < spare < len(empty) and empty[-1] - empty[0] >= len(empty):
        raise _ambiguous()
    padding = set(empty[: max(spare, 0)])
    return [row for n, row in enumerate(rows) if n not in padding]


def _without_padding_columns(rows: list[_Row]) -> list[_Row]:
    """A spreadsheet pads each row to its widest, and a grid need not begin in its first column."""
    filled = [n for row in rows for n, cell in enumerate(row) if cell] or [0]
    width = max((len(row) for row in rows if any(row)), default=0)
    offsets = range(max(0, max(filled) + 1 - SIZE), min(min(filled), width - SIZE) + 1)
    if len(offsets) > 1:
        raise _ambiguous()
    first = offsets[0] if offsets else 0
    cut = [row[first:] if any(row) else [""] * SIZE for row in rows]
    return [row if any(row[SIZE:]) else row[:SIZE] for row in cut]


def _ambiguous() -> BadLayout:
    return BadLayout(
        _(
            "It is unclear which of the empty rows or columns belong to the layout."
            " Copy exactly 7 rows of 7 cells, or write a full stop in each gap."
        )
    )


def _read_row(row: _Row, index: int) -> str:
    cells = [cell or "." for cell in row]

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
            cause = paragraph(cause, _("Write a full stop for the gap on d4."))
        raise refusal(cause, len(cells))
    return "".join(cells).upper()


def _excerpt(text: str) -> str:
    """Short, and with control characters spelled out, as it may be printed to a terminal."""
    return repr(text.strip()[:30])[1:-1]
