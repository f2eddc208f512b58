"""Reads all that a person would be shown or told, and finds the words that are still English."""

import json
import re
from pathlib import Path

from tests.words import pseudo
from tests.words.markup import texts_in

NOTATION = re.compile(
    r"""
      https?://\S+ | [\w.+-]+@[\w.-]+      # Addresses
    | \b(?:Threefall|Chrome|Linux|UTC|GMT)\b
    | \bTHREEFALL_[A-Z_]+
    | \b[a-j]\d*\b                         # Columns and cells
    | \b[RGBYP]+\b                         # Marbles in a layout
    | \b(?=[a-f]*\d)[\da-f]{8,}\b          # Digests
    """,
    re.VERBOSE | re.ASCII,
)

HARD_CODED_IN_DJANGO = {
    *(("alt", text) for text in ("Search", "True", "False", "None")),
    ("a", "ID"),
    ("li", "If disabled, the current password for this user will be lost."),
}


def bare_words(text, own=()):
    """`own` are texts that users typed or were dealt, such as names and tokens."""
    for known in sorted(own, key=len, reverse=True):
        text = text.replace(known, " ")
    return re.findall("[A-Za-z]+", NOTATION.sub(" ", text))


class Reader:
    def __init__(self):
        self.texts = {}
        """Where each was first seen."""

    def read(self, where, text):
        self.texts.setdefault(" ".join(text.split()), where)

    def read_html(self, path, html):
        self._read_page(path, texts_in(html))

    def follow(self, page):
        page.expose_function("overheard", self._read_page)
        page.add_init_script(path=Path(__file__).with_name("overhear.js"))
        page.on("websocket", lambda socket: socket.on("framereceived", self._read_frame))
        return page

    def _read_page(self, path, texts):
        for part, text in texts:
            # Django's admin puts the parts of a password's hash in <bdi>.
            djangos = (part, text) in HARD_CODED_IN_DJANGO or (part == "bdi" and "/player/" in path)
            if not (djangos and path.startswith("/admin/")):
                self.read(f"{path} ({part})", text)

    def _read_frame(self, payload):
        frame = json.loads(payload)
        self.read(f"a {frame['type']} frame", frame.get("message") or "")

    def missed(self, *english):
        """Those that it has not met in the pseudo-language."""
        read = "\n".join(self.texts)
        return [text for text in english if pseudo.disguised(text) not in read]

    def faults(self, own=()):
        return [
            f"{where}: {' '.join(dict.fromkeys(words))} in “{text[:120]}”"
            for text, where in self.texts.items()
            if (words := bare_words(text, own))
        ]
