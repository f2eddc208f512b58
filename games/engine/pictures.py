"""A position as a picture, for the preview of a link. Each game paints its own board."""

from collections.abc import Callable
from io import BytesIO
from typing import TYPE_CHECKING

from games.engine.rules import Json

if TYPE_CHECKING:
    from PIL.ImageDraw import ImageDraw

SIDE = 1200
"""Of the square that is painted on. Halving it smooths the edges."""

Paint = Callable[["ImageDraw", Json], None]


def as_png(paint: Paint, state: Json) -> bytes:
    from PIL import Image, ImageDraw  # Slow to import, and few processes need it.

    canvas, file = Image.new("RGB", (SIDE, SIDE), "#f8f0e3"), BytesIO()
    paint(ImageDraw.Draw(canvas), state)
    canvas.reduce(2).save(file, "PNG", compress_level=3)
    return file.getvalue()
