"""No accent makes text unreadable, on any surface of the real stylesheets."""

import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from identity.colours import stylesheet
from tests.support.sites import ROOT

pytestmark = pytest.mark.once
SHELL = ROOT / "frontend/static/shell"
BASE = (SHELL / "base.css").read_text()
[HOVER] = re.findall(r"linear-gradient\(#(\w{8}) 0 0\)", (SHELL / "components.css").read_text())


def palette(css, theme):
    found = re.findall(r"--([\w-]+): light-dark\(#(\w{6}), #(\w{6})\)", css)
    return {name: tuple(bytes.fromhex(pair[theme])) for name, *pair in found}


def mixed(under, over, share):
    return tuple(a + (b - a) * share for a, b in zip(under, over, strict=True))


def hovered(colour):
    *tint, opacity = bytes.fromhex(HOVER)
    return mixed(colour, tint, opacity / 255)


def contrast(*colours):
    def luminance(colour):
        linear = (c / 3294.6 if c <= 10.31 else ((c + 14.025) / 269.025) ** 2.4 for c in colour)
        return sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True))

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


def test_contrast_is_measured_as_in_wcag():
    assert contrast((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert contrast((118, 118, 118), (255, 255, 255)) == pytest.approx(4.54, abs=0.005)


@settings(max_examples=300)
@given(st.binary(min_size=3, max_size=3).map(bytes.hex))
@example("000000")
@example("ffffff")
@example("808080")
@example("ffff00")
@example("00ff00")
@example("0000ff")
@example("ff0000")
@example("fffffe")
def test_text_is_readable_in_both_themes(colour):
    for theme in (0, 1):
        own = palette(stylesheet(f"#{colour}"), theme)
        assert set(own) == {"accent", "accent-soft", "on-accent"}
        has = palette(BASE, theme) | own
        accent, soft = has["accent"], has["accent-soft"]
        tinted = [soft, mixed(has["surface"], soft, 0.5)]
        plain = [has[name] for name in ("page", "glow", "surface", "sunken", "raised")]
        for surface in plain + tinted:
            assert min(contrast(accent, surface), contrast(accent, hovered(surface))) >= 4.5
        for surface in tinted:
            for ink in ("ink", "muted", "good", "warn", "bad"):
                assert contrast(has[ink], surface) >= 4.5, ink
        for button in (accent, hovered(accent)):
            assert contrast(has["on-accent"], button) >= 4.5


def test_a_colour_that_is_readable_stays_as_it_is():
    assert "--accent: light-dark(#1a4d8f, " in stylesheet("#1a4d8f")
    assert re.search(r"--accent: light-dark\(#\w+, #ffff00\)", stylesheet("#ffff00"))
