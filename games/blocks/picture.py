"""The field and the walls' first layers, for the preview of a link."""

from typing import TYPE_CHECKING

from games.engine.pictures import SIDE
from games.engine.rules import Json

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw

_MARGIN, _CELL = 180, 84
_GLAZES = "#e0282e #1fb865 #2478f5 #ffdb2b #8630cc #ff8a14 #52e0f0 #ff8fc8 #f1efe8 #85552f"
_TURNS = {"^": 0, "<": 90, "v": 180, ">": 270}
_OUTSIDE = {"top": -1.15, "left": -1.15, "bottom": 10.15, "right": 10.15}


def paint(draw: "ImageDraw", state: Json) -> None:
    def block(row: float, column: float, colour: str, arrow: str = ".") -> None:
        x, y = (_MARGIN + _CELL * (place + 0.5) for place in (column, row))
        draw.rounded_rectangle((x - 39, y - 39, x + 39, y + 39), 14, _GLAZES.split()[int(colour)])
        if arrow in _TURNS:
            draw.regular_polygon((x, y, 24), 3, _TURNS[arrow], "#ffffff", "#140f1c", 3)

    draw.rounded_rectangle((50, 50, SIDE - 50, SIDE - 50), 56, "#2b2638")
    draw.rectangle((_MARGIN, _MARGIN, SIDE - _MARGIN, SIDE - _MARGIN), "#000000")
    rows = zip(state["field"].split("/"), state["arrows"].split("/"), strict=True)
    for row, (colours, arrows) in enumerate(rows):
        for column, colour in enumerate(colours):
            if colour != ".":
                block(row, column, colour, arrows[column])
    for wall, stacks in state["walls"].items():
        for lane, stack in enumerate(stacks.split("/")):
            if wall in ("top", "bottom"):
                block(_OUTSIDE[wall], lane, stack[0])
            else:
                block(lane, _OUTSIDE[wall], stack[0])
