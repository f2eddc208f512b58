"""Finds the words of a template that stand outside its translate tags."""

import re

from tests.words.markup import texts_in
from tests.words.reader import bare_words

SENTENCE = re.compile(r"[A-Z][a-z]+\b|[a-z].* [a-z]+[.!?]$")
"""Among a tag's arguments, where words in lower case are mostly names of classes."""

_UNREAD = re.compile(r"\{#.*?#\}|\{% (comment|blocktrans(?:late)?)\b.*?\{% end\1 %\}", re.DOTALL)
_TAG = re.compile(r"\{%.*?%\}|\{\{.*?\}\}")
_NO_WORDS = re.compile(r"""(?:\{% trans(?:late)? |context |_\(|\|date:|\|time:)(["']).*?\1""")


def bare_texts(source):
    # A block of classes is the inside of an attribute.
    source = re.sub(r"\{% block \w*class %\}.*?\{% endblock %\}", "", source)
    source = _UNREAD.sub(" ", source)
    arguments = [
        text
        for tag in _TAG.findall(source)
        if not tag.startswith(("{% if ", "{% elif ", "{% now "))
        for _, text in re.findall(r"""(["'])(.*?)\1""", _NO_WORDS.sub("", tag))
        if SENTENCE.match(text)
    ]
    texts = [" ".join(text.split()) for _, text in texts_in(_TAG.sub(" ", source))]
    return [text for text in texts + arguments if bare_words(text)]
