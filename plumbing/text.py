"""Text as people type it and read it, in any script."""

import re
import unicodedata

from django import template
from django.template.base import NodeList, Parser, Token

register = template.Library()

_SPACE_AFTER_A_WIDE_STOP = re.compile(r"([\u3002\uff01\uff1f](?:</\w+>)?)\s+")


def normalised(typed: str) -> str:
    """Full-width letters and digits become ASCII, and an ellipsis becomes three full stops."""
    return unicodedata.normalize("NFKC", typed)


def paragraph(*sentences: object) -> str:
    """Joins whole sentences. Japanese has no space between them."""
    return _closed_up(" ".join(map(str, sentences)))


def _closed_up(text: str) -> str:
    return _SPACE_AFTER_A_WIDE_STOP.sub(r"\1", text)


class _Paragraph(template.Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: template.Context) -> str:
        return _closed_up(self.nodelist.render(context))


@register.tag
def sentences(parser: Parser, token: Token) -> template.Node:
    """`paragraph` for templates: `{% sentences %}One. Two.{% endsentences %}`."""
    nodelist = parser.parse(["endsentences"])
    parser.delete_first_token()
    return _Paragraph(nodelist)
