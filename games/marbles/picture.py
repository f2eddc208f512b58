"""The tray, for the preview of a link."""

from typing import TYPE_CHECKING

from games.engine.pictures import SIDE
from games.engine.rules import Json

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw

_MARGIN, _CELL = 110, 140
_GLASS = {
    "R": ("#6f0715", "#db1a26", "#ff6a55"),
    "G": ("#06593a", "#22bd6b", "#a5fbb0"),
    "B": ("#0b3696", "#2190f8", "#72ceff"),
    "Y": ("#b56a00", "#ffcd1f", "#fff8b0"),
    "P": ("#350b63", "#8427c4", "#d078f5"),
}


def paint(draw: "ImageDraw", state: Json) -> None:
    draw.rounded_rectangle((50, 50, SIDE - 50, SIDE - 50), 72, "#874e28")
    draw.rounded_rectangle((88, 88, SIDE - 88, SIDE - 88), 44, "#1d393d")
    draw.circle((SIDE / 2, SIDE / 2), 66, outline="#d9ab58", width=5)
    for row, letters in enumerate(state["board"].split("/")):
        for column, letter in enumerate(letters):
            x, y = (_MARGIN + _CELL * (place + 0.5) for place in (column, row))
            draw.circle((x, y), 48, "#0d1d20")
            if letter in _GLASS:
                deep, body, lit = _GLASS[letter]
                draw.circle((x, y), 61, deep)
                draw.circle((x + 1, y + 2), 55, body)
                draw.ellipse((x - 24, y + 20, x + 34, y + 50), lit)
                draw.circle((x, y - 4), 42, body)
                draw.ellipse((x - 34, y - 42, x - 10, y - 24), "#ffffff")
