"""Finds the string literals of a script, and tells those that gettext is given from the rest."""

import re

_STRING = r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_COMMENT = r"//.*|/\*[\s\S]*?\*/"
_TOKEN = re.compile(
    rf"""{_COMMENT}
    | (?<=[(=,]\ )/(?:[^/\\\n]|\\.)+/ | (?<=\()/(?:[^/\\\n]|\\.)+/
    | \b(?:new\ Error|shelf)\(.*
    | \b(?:find|findAll)\((?:{_STRING})
    | \b(?P<call>[np]?gettext)\(\s*(?P<given>(?:(?:{_STRING})\s*[,+]?\s*)*)
    | (?P<literal>{_STRING}|`[^`]*`)""",
    re.VERBOSE,
)
_SENTENCE = re.compile(
    r"^[A-Z][a-z]+$|(?:^| )[A-Z][a-z]*[ .,:!]|[a-z]{2} [a-z]+ [a-z]|[a-z][.!?…]$"
)
KEYS = {"Backspace", "Delete", "End", "Enter", "Escape", "Home", "Arrow", "Page"}
KEYS |= {"Shift", "Control", "Alt", "Meta"}
"""The browser's names of keys, and how they begin."""


def bare_texts(source):
    """Selectors, errors for developers and the keys of browser storage are passed over."""
    literals = (token["literal"] for token in _TOKEN.finditer(source))
    texts = (literal[1:-1] for literal in literals if literal)
    return [
        text
        for text in texts
        if text not in KEYS and _SENTENCE.search(re.sub(r"\$\{.*?\}", "0", text))
    ]


def asked_for(source):
    """The context and text of each call. The text is None if it is no literal."""
    for token in _TOKEN.finditer(source):
        if token["call"]:
            joined = re.sub(r'"\s*\+\s*"', "", token["given"])
            texts = [text[1:-1] for text in re.findall(_STRING, joined)] + [None, None]
            yield tuple(texts[:2]) if token["call"] == "pgettext" else (None, texts[0])
