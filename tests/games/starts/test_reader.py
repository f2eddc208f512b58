from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.marbles.levels.faults import faults
from games.marbles.levels.reader import LIMIT, BadLayout, read_layout
from tests.support.positions import LAYOUT

ROWS = LAYOUT.split("/")
LINES = "\n".join(ROWS)


@given(
    separator=st.sampled_from(["", " ", "  ", "\t", ",", ", ", ";", " ; "]),
    between_rows=st.sampled_from(["/", " / ", "/\n", "\n", "\r\n", "\r", "  \n\n", "\t\r\n"]),
    title=st.sampled_from(
        ["", "My level\n", "Level 3/10\r\n\r\n", "Ruby Berry\n", "Grüße\t\t\t\n"]
    ),
    case=st.sampled_from([str.upper, str.lower]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    empty_centre=st.booleans(),
    end=st.sampled_from(["", "\n", " \r\n\r\n", "\n,,,,,,\n"]),
)
def test_every_way_of_typing_a_layout_gives_the_clean_form(
    separator, between_rows, title, case, encoding, empty_centre, end
):
    text = between_rows.join(separator.join(row) for row in ROWS)
    if empty_centre and separator.strip(" "):
        text = text.replace(".", "")

    assert read_layout((title + case(text) + end).encode(encoding)) == LAYOUT


def test_a_pasted_byte_order_mark_and_quoted_cells_are_read():
    quoted = "\n".join(",".join(f'"{cell}"' for cell in row) for row in ROWS).replace(".", "")

    assert read_layout(f"\ufeff{quoted}") == LAYOUT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LINES.replace("PRGBYPR", "PRXBYPR"), "Row 3, cell c3: “X” is not a colour"),
        ("XXX" + LINES[3:], "Row 1, cell a1: “X” is not a colour"),
        (LINES[1:], "Row 1 ends before cell g1: it has 6 of its 7 cells"),
        (LINES.replace(".", " "), "Row 4 ends before cell g4.*full stop for the gap"),
        (LINES + "R", "Row 7 has 8 cells.*“R” lies beyond cell g7"),
        ("\n".join(ROWS[:6]), "Row 7 is missing"),
        ("\n".join(["Mine", *ROWS[:6]]), "Row 7 is missing.*title “Mine”"),
        (f"{ROWS[0]}\n{LINES}", "Row 8, “BYPRGBY”, is one too many"),
        (f"RGXYPRG\n{LINES}", "Row 1, cell c1"),
        ("red,G,B,Y,P,R,G/" + LAYOUT[8:], "Row 1, cell a1: “red” is not a colour"),
        (LAYOUT.replace("R", "\x1b", 1), r"cell a1: “\\x1b”"),
        (" \n", "Row 1 is missing"),
        (LAYOUT + " " * LIMIT, "at most 64 KiB"),
    ],
    ids=range(13),
)
def test_anything_else_gets_the_row_the_cell_and_the_cause(text, message):
    with pytest.raises(BadLayout, match=message):
        read_layout(text)


@given(st.one_of(st.binary(), st.text(), st.text('RGrg.*/,;\t \n"\0ß\ud800')))
def test_no_input_raises_anything_but_bad_layout(typed):
    with suppress(BadLayout):
        assert len(read_layout(typed)) == len(LAYOUT)


@given(
    separator=st.sampled_from(["", " ", ",", "\t"]),
    title=st.sampled_from(["", "My level\n"]),
    at=st.integers(0, 110),
    dropped=st.integers(0, 2),
    typed=st.text('X1ßſ\0\ufeff\x85 ,;\t/\n"', max_size=2),
)
@settings(max_examples=500)
def test_a_slip_never_gives_another_playable_layout(separator, title, at, dropped, typed):
    text = title + "\n".join(separator.join(row) for row in ROWS)
    with suppress(BadLayout):
        layout = read_layout(text[:at] + typed + text[at + dropped :])
        assert layout == LAYOUT or faults(layout)


@pytest.mark.parametrize(
    ("layout", "cause", "cells"),
    [
        (LAYOUT.replace(".", "P"), "the centre must be the gap", ("d4",)),
        ("/".join(["......."] * 7), "board is empty", ()),
        ("." + LAYOUT[1:], "only the centre may be empty", ("a1",)),
        ("*" + LAYOUT[1:], "rainbows start in the hand", ("a1",)),
        ("RRR" + LAYOUT[3:], "Row 1, cells a1, b1 and c1: three reds", ("a1", "b1", "c1")),
        (LAYOUT.replace("P", "R"), "There is no purple marble", ()),
        (LAYOUT.replace("P", "R", 6), "fewer than three purples", ("e6", "c7")),
    ],
)
def test_each_breach_of_the_rules_is_marked_on_its_cells(layout, cause, cells):
    assert [fault.cells for fault in faults(layout) if cause in fault.message] == [cells]


GAPS = "." * 7
SHAPED_ROWS = st.one_of(st.just(GAPS), st.text("RGBYP.....", min_size=7, max_size=7))
SHAPES = st.lists(SHAPED_ROWS, min_size=7, max_size=7).filter(lambda rows: set(rows) != {GAPS})
TITLES = ["", "My level", "Level 3/10", "Ruby Berry", "B", "3", "GRR", "Level{0}3", "Shape{0}B"]
FULL_WIDTH = {code: code + 0xFEE0 for code in range(ord("!"), ord("~") + 1)}


@given(
    rows=SHAPES,
    separator=st.sampled_from(["", " ", "\t", ",", ";"]),
    between_rows=st.sampled_from(["\n", "\r\n", "\n\n", "/"]),
    title=st.sampled_from(TITLES),
    keyboard=st.sampled_from(
        [str.upper, str.lower, lambda t: t.replace("...", "…"), lambda t: t.translate(FULL_WIDTH)]
    ),
)
@settings(max_examples=500)
def test_any_shape_with_its_gaps_written_out_reads_back(
    rows, separator, between_rows, title, keyboard
):
    grid = between_rows.join(map(separator.join, rows))

    assert read_layout(keyboard(f"{title.format(separator)}\n{grid}\n")) == "/".join(rows)


@given(
    rows=SHAPES,
    separator=st.sampled_from("\t,;"),
    quote=st.sampled_from(["", '"']),
    title=st.sampled_from(TITLES),
    blank_rows=st.lists(st.integers(0, 7), max_size=3),
    margins=st.tuples(st.integers(0, 1), st.integers(0, 2)),
)
@settings(max_examples=3000)
def test_a_shape_from_a_spreadsheet_is_never_read_as_another(
    rows, separator, quote, title, blank_rows, margins
):
    def line(cells):
        cells = [""] * margins[0] + [cell.strip(".") for cell in cells] + [""] * margins[1]
        return separator.join(f"{quote}{cell}{quote}" for cell in cells)

    lines = [*map(line, rows)]
    for place in blank_rows:
        lines.insert(place, line(GAPS))
    heading = [title.format(separator) + separator * 6] if title else []

    try:
        outcome = read_layout("\r\n".join(heading + lines))
    except BadLayout as refusal:
        outcome = str(refusal)

    is_in_doubt = (blank_rows and GAPS in rows) or any(margins) or len(title) == 1
    gives_the_cause = "is unclear" in outcome or "could be a title or a row" in outcome
    assert outcome == "/".join(rows) or (is_in_doubt and gives_the_cause)


@pytest.mark.parametrize("below", ["", "\n\t\t\t\t\t\t"])
def test_a_pasted_shape_keeps_its_top_row(below):
    shape = "..RGB../..GBY../RGBYRGB/GBY.GBY/BYRGBYR/..GBY../..BYR.."
    pasted = "\n".join(map("\t".join, shape.split("/"))).replace(".", "")

    assert read_layout(pasted + below) == shape
