"""Reads a layout as people type, paste and save it. The paste box and the commands all use this."""

import json
import re

from games.rules.marbles.board import COLOURS, NAMES, SIZE, STRIDE

LIMIT = 64 * 1024
"""In bytes."""

_SYMBOLS = {*COLOURS, ".", "*"}
_FILLER = re.compile(r"""[\s,;"'/]""")


class BadLayout(ValueError):
    """The message says where the layout is wrong, and why."""


def read_layout(typed: str | bytes) -> str:
    """The clean form, seven rows joined by "/". It need not obey the rules: see `faults`."""
    data = typed[: LIMIT + 1].encode(errors="replace") if isinstance(typed, str) else typed
    if len(data) > LIMIT:
        raise BadLayout(f"A layout may take up at most {LIMIT // 1024} KiB.")
    text = data.decode(json.detect_encoding(data), errors="replace")
    lines = [line for line in text.splitlines() if _FILLER.sub("", line)]
    title = lines.pop(0) if len(lines) > 1 and _starts_with_a_title(lines) else ""
    rows = _rows(lines)
    clean = [_read_row(row, index) for index, row in enumerate(rows[:SIZE])]
    if len(rows) > SIZE:
        raise BadLayout(f"Row {SIZE + 1}, {_quote(rows[SIZE])}, is one too many: a layout has 7.")
    if len(rows) < SIZE:
        below = f" below the title {_quote(title)}" if title else ""
        raise BadLayout(f"Row {len(rows) + 1} is missing: a layout has 7 rows{below}.")
    return "/".join(clean)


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
    for column, cell in enumerate(cells[:SIZE]):
        if cell.upper() not in _SYMBOLS:
            raise BadLayout(
                f"Row {index + 1}, cell {NAMES[index * STRIDE + column]}: {_quote(cell)} is not"
                " a colour. Write R, G, B, Y or P, or a full stop for the gap."
            )
    if len(cells) > SIZE:
        raise BadLayout(
            f"Row {index + 1} has {len(cells)} cells, and a row has 7:"
            f" {_quote(cells[SIZE])} lies beyond cell g{index + 1}."
        )
    if len(cells) < SIZE:
        gap = " Write a full stop for the gap on d4." if index == SIZE // 2 else ""
        raise BadLayout(
            f"Row {index + 1} ends before cell {NAMES[index * STRIDE + len(cells)]}:"
            f" it has {len(cells)} of its 7 cells.{gap}"
        )
    return "".join(cells).upper()


def _split(row: str) -> list[str]:
    separator = "[,;]" if re.search("[,;]", row) else "\t"
    fields = [field.strip().strip("\"'").strip() for field in re.split(separator, row)]
    if len(filled := [field for field in fields if field]) == 1:
        return list("".join(filled[0].split()))
    while len(fields) > SIZE and not fields[-1]:  # A spreadsheet pads rows to its widest.
        fields.pop()
    return [field or "." for field in fields]


def _quote(text: str) -> str:
    """Short, and with control characters spelled out, as it may be printed to a terminal."""
    return f"“{repr(text.strip()[:30])[1:-1]}”"
