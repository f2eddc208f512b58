"""Finds the words of a template that stand outside its translate tags."""

import re
from html.parser import HTMLParser

from tests.words.reader import bare_words

READ = re.compile("title|alt|placeholder|label|abbr|aria-(label|.*description|valuetext)")
VOID = ("br", "hr", "img", "input", "link", "meta")
SENTENCE = re.compile(r"[A-Z][a-z]+\b|[A-Za-z]+,? [a-z]")

_UNREAD = re.compile(r"\{#.*?#\}|\{% (comment|blocktrans(?:late)?)\b.*?\{% end\1 %\}", re.DOTALL)
_TAG = re.compile(r"\{%.*?%\}|\{\{.*?\}\}")
_NO_WORDS = re.compile(r"""(?:\{% trans(?:late)? |context |_\(|\|date:|\|time:)(["']).*?\1""")


class _Texts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self._unread = [], None
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        has = dict(attributes)
        if tag not in VOID and (tag in ("script", "style") or has.get("translate") == "no"):
            self._unread = tag
        for name, value in attributes:
            if READ.fullmatch(name) or (name, tag, has.get("type")) == ("value", "input", "submit"):
                self.handle_data(value or "")

    def handle_endtag(self, tag):
        if tag == self._unread:
            self._unread = None

    def handle_data(self, data):
        if not self._unread and bare_words(data):
            self.found.append(" ".join(data.split()))


def bare_texts(source):
    # A block of classes is the inside of an attribute.
    source = re.sub(r"\{% block \w*class %\}.*?\{% endblock %\}", "", source)
    source = _UNREAD.sub(" ", source)
    arguments = [
        text
        for tag in _TAG.findall(source)
        if not tag.startswith(("{% if ", "{% elif ", "{% now "))
        for _, text in re.findall(r"""(["'])(.*?)\1""", _NO_WORDS.sub("", tag))
        if SENTENCE.match(text) and bare_words(text)
    ]
    return _Texts(_TAG.sub(" ", source)).found + arguments
