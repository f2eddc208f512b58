import struct
import zlib
from io import BytesIO

import pytest
from django.core.exceptions import ValidationError
from PIL import Image

from identity.logos import FORMATS, MOST_BYTES, SHAPES, icons_from
from tests.support.identity import picture

pytestmark = pytest.mark.once


def claiming(side):
    """A small PNG whose heading claims that size."""
    png = picture()
    heading = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    return png[:12] + heading + struct.pack(">I", zlib.crc32(heading)) + png[33:]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_logo_is_drawn_afresh_in_each_shape(kind):
    icons = icons_from(picture(kind=kind) + b"<script>")
    for shape, (side, _) in SHAPES.items():
        icon = Image.open(BytesIO(icons[shape]))
        assert (icon.format, icon.size) == ("PNG", (side, side))
        assert icon.getpixel((side // 2, side // 2)) == pytest.approx((0, 128, 128), abs=3)
        assert b"<script>" not in icons[shape]


@pytest.mark.parametrize(
    ("logo", "middle", "corner"),
    [
        (picture((0, 0, 0, 254), mode="RGBA"), 0, 255),
        (picture((255, 255, 255, 254), mode="RGBA"), 255, 41),
        (picture(0, mode="RGBA"), 255, 255),
        (picture(32768, mode="I;16"), 128, 128),
        (picture("white", (4000, 1)), 255, 255),
    ],
    ids=["dark", "pale", "empty", "16 bits", "a line"],
)
def test_it_stands_on_a_ground_where_it_shows(logo, middle, corner):
    icon = Image.open(BytesIO(icons_from(logo)["96"]))
    reds = icon.getpixel((48, 48))[0], icon.getpixel((0, 0))[0]
    assert reds == pytest.approx((middle, corner), abs=2)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>', "SVG"),
        (b"words", "not a whole"),
        (picture()[:60], "not a whole"),
        (picture(kind="TIFF"), "not a whole"),
        (claiming(2237), "5,000,000 pixels"),
        (claiming(100_000), "5,000,000 pixels"),
        (picture() + bytes(MOST_BYTES), "at most 1.0"),
    ],
    ids=["svg", "text", "cut short", "tiff", "large", "bomb", "heavy"],
)
def test_what_is_refused(data, cause):
    with pytest.raises(ValidationError, match=cause):
        icons_from(data)


def icons_of(logo):
    logo.save(file := BytesIO(), "PNG")
    return {shape: Image.open(BytesIO(png)) for shape, png in icons_from(file.getvalue()).items()}


@pytest.mark.parametrize("ink", ["black", "white"])
def test_a_letter_on_transparency_that_touches_a_corner_stays_a_letter(ink):
    letter = Image.new("RGBA", (100, 100))
    for stroke in [(0, 0, 20, 100), (0, 80, 100, 100)]:
        letter.paste(ink, stroke)

    for icon in icons_of(letter).values():
        darkest, lightest = icon.convert("L").getextrema()
        assert lightest - darkest > 200


def test_the_header_keeps_a_wide_logos_proportions():
    assert icons_of(Image.new("RGB", (500, 100), "teal"))["header"].size == (480, 96)
