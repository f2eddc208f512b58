"""Derives a readable accent for each theme from any colour, by changing only its lightness."""

import colorsys
from collections.abc import Callable
from functools import lru_cache

CONTRAST = 4.5
"""WCAG's level AA, for text of any size."""
# Relative luminances. tests/identity/test_colours.py holds them against shell/base.css.
DIMMEST_LIGHT_SURFACE = 0.69
BRIGHTEST_DARK_SURFACE = 0.056
LIGHT_SOFT = 0.81
DARK_SOFT = 0.028
DARK_INK = 0.008
STEPS = 510


def _luminance(colour: str) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in _parts(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _parts(colour: str) -> list[float]:
    return [byte / 255 for byte in bytes.fromhex(colour[1:])]


def _shade(colour: str, towards: int, enough: Callable[[float], bool], vivid: float) -> str:
    """The first on the way to black (0) or white (1) whose luminance is enough."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*_parts(colour))
    way = (lightness + (towards - lightness) * step / STEPS for step in range(STEPS + 1))
    shades = (colorsys.hls_to_rgb(hue, each, saturation * vivid) for each in way)
    written = ("#" + bytes(round(255 * part) for part in shade).hex() for shade in shades)
    return next(shade for shade in written if enough(_luminance(shade)))


def _at_most(luminance: float, colour: str, vivid: float = 1) -> str:
    return _shade(colour, 0, lambda found: found <= luminance, vivid)


def _at_least(luminance: float, colour: str, vivid: float = 1) -> str:
    return _shade(colour, 1, lambda found: found >= luminance, vivid)


@lru_cache(maxsize=4)
def stylesheet(colour: str) -> str:
    """For a colour written as #rrggbb."""
    light = _at_most((DIMMEST_LIGHT_SURFACE + 0.05) / CONTRAST - 0.05, colour)
    dark = _at_least((BRIGHTEST_DARK_SURFACE + 0.05) * CONTRAST - 0.05, colour)
    tokens = {
        "accent": (light, dark),
        "accent-soft": (_at_least(LIGHT_SOFT, light, 0.6), _at_most(DARK_SOFT, dark, 0.45)),
        "on-accent": ("#ffffff", _at_most(DARK_INK, dark)),
    }
    lines = (f"  --{name}: light-dark({', '.join(pair)});\n" for name, pair in tokens.items())
    return ":root {\n" + "".join(lines) + "}\n"
