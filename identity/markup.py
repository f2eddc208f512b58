"""Markdown as HTML that is safe on any page. Whatever is not allowed stays as text."""

import re
from functools import lru_cache

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

ALLOWED_LINK = re.compile(r"(https?|mailto|tel):|[^:/?#]*([/?#]|$)", re.IGNORECASE)
"""One of those schemes, or none."""
_HOST = re.compile(r"[\w-]+(\.[\w-]+)+(:\d+)?([/?#]|$)")
_EMAIL_ADDRESS = re.compile(r"[^@/:]+@[^@/]+")

_JOINER, _WIDE_PUNCTUATION = "\u2060", r"[\u3001-\u303f\uff01-\uff0f\uff1a-\uff20]"
_BESIDE_PUNCTUATION = re.compile(
    rf"(?<={_WIDE_PUNCTUATION})(?=\*+\w)|(?<=\w\*)(?={_WIDE_PUNCTUATION})"
    rf"|(?<=\w\*\*)(?={_WIDE_PUNCTUATION})"
)
"""CommonMark wants a space on the other side of such asterisks, and Japanese has no spaces."""


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        scheme = "https://" if _HOST.match(url) else "mailto:" * bool(_EMAIL_ADDRESS.fullmatch(url))
        return super().normalizeLink(scheme + url)

    def validateLink(self, url: str) -> bool:
        return bool(ALLOWED_LINK.match(url))


# A reference repeats its URL at each use, so a short text could make a huge page.
_parser = _Parser("commonmark", {"html": False, "breaks": True})
_parser.disable(["image", "reference"])


@lru_cache(maxsize=16)
def as_html(text: str) -> SafeString:
    tokens = _parser.parse(_BESIDE_PUNCTUATION.sub(_JOINER, text))
    # The page has a title of its own, so the text's highest heading is of the second rank.
    headings = [token for token in tokens if token.type.startswith("heading_")]
    ranks = sorted({token.tag for token in headings})
    for token in headings:
        token.tag = f"h{min(ranks.index(token.tag) + 2, 6)}"
    return SafeString(_parser.renderer.render(tokens, _parser.options, {}).replace(_JOINER, ""))
