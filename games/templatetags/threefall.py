"""Tags and filters for every page."""

import posixpath
import re
from collections.abc import Collection, Hashable, Mapping
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma, ordinal
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext

from games.engine.game import Game
from games.starts.by_game import starts_of

register = template.Library()

_IMPORT = re.compile(r'^import\b[^;"]*"(\.[^"]+)";', re.MULTILINE)


@lru_cache(maxsize=2048)
def _rendered(names: str | tuple[str, ...], language: str, **values: Hashable) -> SafeString:
    return SafeString(render_to_string(names, values).rstrip("\n"))


@register.simple_tag
def same(names: str | tuple[str, ...], **values: Hashable) -> SafeString:
    """Like `{% include … only %}`, but remembered: it may depend only on these and the language.

    Give it plain values. A model would compare by its id alone, and hide a change.
    """
    return _rendered(names, get_language(), **values)


@register.simple_tag
def cells(name: str, symbols: Collection[str]) -> SafeString:
    """The template for each `cell` of a grid. It is rendered once for each symbol."""
    language = get_language()
    drawn = {symbol: _rendered(name, language, cell=symbol) for symbol in set(symbols)} | {"/": ""}
    return SafeString("".join([drawn[symbol] for symbol in symbols]))


@register.simple_tag
def icon(name: str) -> SafeString:
    """A symbol of img/icons.svg. It is decoration: whatever holds it needs words of its own."""
    return same("parts/icon.html", name=name)


@cache
def _with_imports(path: str) -> tuple[str, ...]:
    source = Path(str(finders.find(path))).read_text(encoding="utf-8")
    imported = (posixpath.normpath(f"{path}/../{target}") for target in _IMPORT.findall(source))
    return (path, *(module for target in imported for module in _with_imports(target)))


@register.simple_tag
def preload(*paths: str) -> SafeString:
    """Fetch modules and all that they import at once, instead of one round trip for each level."""
    modules = dict.fromkeys(module for path in paths for module in _with_imports(path))
    return format_html_join(
        "", '<link rel="modulepreload" href="{}">', ((static(module),) for module in modules)
    )


@register.simple_tag
def module(path: str) -> SafeString:
    return format_html('{}<script type="module" src="{}"></script>', preload(path), static(path))


@register.filter
def part(game: Game, name: str) -> tuple[str, str]:
    """A game's own template or else the usual one, for `{% include game|part:"board" %}`."""
    return f"{game.name}/{name}.html", f"game/{name}.html"


register.simple_tag(starts_of)


@register.filter
def has_boards(game: Game) -> bool:
    return starts_of(game).boards is not None


@register.filter
def renderer(game: Game) -> str:
    return f"{game.name}/renderer.js"


@register.filter
def percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"


@register.filter
def place(number: int) -> str:
    """Such as 3rd. Other languages get the bare number, as Django's ordinals know no gender."""
    return str(ordinal(number) if get_language() == "en" else intcomma(number))


@register.filter
def clock(ms: int) -> str:
    """Such as 4:07 or 1:02:03."""
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


@register.simple_tag(takes_context=True)
def absolute(context: Mapping[str, Any], path: str) -> str:
    return str(context["request"].build_absolute_uri(path))


@register.filter
def timestamp(moment: datetime) -> SafeString:
    """In the site's time zone, until times.js shows it in the viewer's."""
    text = date_format(local := timezone.localtime(moment), gettext("j M Y, H:i"))
    return format_html('<time datetime="{}">{} {}</time>', moment.isoformat(), text, local.tzname())


@register.filter
def live(number: int | None, key: str) -> str:
    """A number that scripts keep in step with that key of the state."""
    return format_html('<span data-counter="{}">{}</span>', key, number) if number else ""
