"""The texts in HTML that a person can read or hear, as overhear.js finds them in a live page."""

import re
from html.parser import HTMLParser

READ = re.compile("title|alt|placeholder|label|data-heading|aria-(label|.*description|valuetext)")
VOID = ("br", "hr", "img", "input", "link", "meta")
UNREAD = ("script", "style", "textarea")


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self._tag, self._unread = [], "text", None

    def handle_starttag(self, tag, attributes):
        has, self._tag = dict(attributes), tag
        if self._unread or has.get("translate") == "no":
            self._unread = self._unread or (None if tag in VOID else tag)
            return
        names = [name for name in has if READ.fullmatch(name)]
        if tag == "input" and has.get("type") in ("submit", "button"):
            names.append("value")
        if tag == "meta" and has.get("name") == "description":
            names.append("content")
        self.texts += [(name, has[name]) for name in names if has.get(name)]
        self._unread = tag if tag in UNREAD else None

    def handle_endtag(self, tag):
        if tag == self._unread:
            self._unread = None

    def handle_data(self, data):
        if not self._unread:
            self.texts.append((self._tag, data))


def texts_in(html):
    """Each with its attribute, or the tag before it."""
    parser = _Parser()
    parser.feed(html)
    parser.close()
    return parser.texts
