"""What keeps a layout from being a start (M1) or a level (M11), and on which cells."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from games.marbles.rules.board import (
    CELLS,
    CENTRE,
    COLOURS,
    GAP,
    NAMES,
    RAINBOW,
    STRIDE,
    Board,
    from_text,
    matches,
)

_IN_A_ROW = {
    "R": gettext_lazy("three reds stand in a row."),
    "G": gettext_lazy("three greens stand in a row."),
    "B": gettext_lazy("three blues stand in a row."),
    "Y": gettext_lazy("three yellows stand in a row."),
    "P": gettext_lazy("three purples stand in a row."),
}
_MISSING = {
    "R": gettext_lazy("There is no red marble: a level uses all five colours."),
    "G": gettext_lazy("There is no green marble: a level uses all five colours."),
    "B": gettext_lazy("There is no blue marble: a level uses all five colours."),
    "Y": gettext_lazy("There is no yellow marble: a level uses all five colours."),
    "P": gettext_lazy("There is no purple marble: a level uses all five colours."),
}
_TOO_FEW = {
    "R": gettext_lazy("fewer than three reds can never pop without a rainbow."),
    "G": gettext_lazy("fewer than three greens can never pop without a rainbow."),
    "B": gettext_lazy("fewer than three blues can never pop without a rainbow."),
    "Y": gettext_lazy("fewer than three yellows can never pop without a rainbow."),
    "P": gettext_lazy("fewer than three purples can never pop without a rainbow."),
}


class Fault(NamedTuple):
    message: str
    cells: tuple[str, ...] = ()


def faults(layout: str, any_shape: bool = False) -> list[Fault]:
    """All that is wrong with a clean layout as a level, short of searching for a clear.

    With `any_shape`, gaps may be anywhere and colours may be missing.
    """
    board, is_empty = from_text(layout), set(layout) == {".", "/"}
    if any_shape:
        if is_empty:
            return [Fault(_("The board is empty. It needs at least three marbles of a colour."))]
        no_gap = [] if GAP in board else [Fault(_("The board is full. Leave at least one gap."))]
        return [*no_gap, *_marble_faults(board), *_scarce_colours(board)]
    if is_empty:
        return [Fault(_("The board is empty. It needs 48 marbles, around a gap in the centre."))]
    missing = [Fault(str(cause)) for letter, cause in _MISSING.items() if letter not in layout]
    return [*start_faults(layout), *missing, *_scarce_colours(board)]


def start_faults(layout: str) -> Iterator[Fault]:
    board = from_text(layout)
    if board[CENTRE]:
        yield _fault([CENTRE], _("the centre must be the gap."))
    if gaps := [cell for cell in _holding(board, GAP) if cell != CENTRE]:
        yield _fault(gaps, _("only the centre may be empty."))
    yield from _marble_faults(board)


def _marble_faults(board: Board) -> Iterator[Fault]:
    if rainbows := _holding(board, RAINBOW):
        yield _fault(rainbows, _("rainbows start in the hand, not on the board."))
    for letter, marble in COLOURS.items():
        if lined_up := matches(bytes(byte if byte == marble else GAP for byte in board)):
            yield _fault(lined_up, str(_IN_A_ROW[letter]))


def _scarce_colours(board: Board) -> Iterator[Fault]:
    for letter, marble in COLOURS.items():
        if 0 < len(cells := _holding(board, marble)) < 3:
            yield _fault(cells, str(_TOO_FEW[letter]))


def _holding(board: Board, content: int) -> list[int]:
    return [cell for cell in CELLS if board[cell] == content]


def _fault(where: Iterable[int], cause: str) -> Fault:
    cells = list(where)
    rows = sorted({str(cell // STRIDE + 1) for cell in cells})
    names = tuple(NAMES[cell] for cell in cells)
    in_rows = ngettext("Row %(list)s", "Rows %(list)s", len(rows)) % {"list": _listed(rows)}
    if (count := len(cells)) > 9:
        on_cells = ngettext("%(count)d cell", "%(count)d cells", count) % {"count": count}
    else:
        on_cells = ngettext("cell %(list)s", "cells %(list)s", count) % {"list": _listed(names)}
    # Translators: as in "Row 1, cells a1, b1 and c1: three reds stand in a row."
    form = _("%(rows)s, %(cells)s: %(cause)s")
    return Fault(form % {"rows": in_rows, "cells": on_cells, "cause": cause}, names)


def _listed(items: Iterable[str]) -> str:
    return get_text_list(list(items), _("and"))
