"""Every shipped language has every sentence, and nothing else."""

import re
from collections import Counter

import polib
import pytest
from django.conf import settings
from django.utils import translation

from games.blocks.lesson import STEPS
from games.engine.rules import Message
from games.marbles.game import GAME as MARBLES
from tests.words.extraction import CATALOGUES, DOMAINS

pytestmark = pytest.mark.once

LANGUAGES = sorted(path.parent.name for path in CATALOGUES.glob("*/LC_MESSAGES"))
FIXED = re.compile(r"%%|%(?:\(\w+\))?[.\d]*[a-z]|\{\w*\}|</?[a-z][^>]*>|[<>]")
"""Placeholders and markup."""


def key_of(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def faults_of(entry, forms):
    if entry.fuzzy or entry.obsolete:
        yield "is stale"
    given = list(entry.msgstr_plural.values()) if entry.msgid_plural else [entry.msgstr]
    if not all(given) or len(given) != (forms if entry.msgid_plural else 1):
        yield "is missing"
    source = entry.msgid_plural or entry.msgid
    for text in filter(None, given):
        if Counter(FIXED.findall(text)) != Counter(FIXED.findall(source)):
            yield "has other placeholders or tags"
        if '"' in FIXED.sub("", text) and '"' not in FIXED.sub("", source):
            yield "has a straight quote, which would end an attribute"


def test_the_five_languages_ship_uncompiled():
    assert set(LANGUAGES) >= {"de", "es", "fr", "ja", "uk"}
    assert not list(CATALOGUES.rglob("*.mo"))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_translation_is_missing_or_stale_or_has_other_placeholders(locale, language):
    faults = []
    for domain in DOMAINS:
        wanted = set(map(key_of, polib.pofile(locale / f"{domain}.pot")))
        catalogue = polib.pofile(CATALOGUES / language / "LC_MESSAGES" / f"{domain}.po")
        forms = int(re.search(r"nplurals=(\d)", catalogue.metadata["Plural-Forms"])[1])
        faults += [f"{key} is missing" for key in wanted - set(map(key_of, catalogue))]
        for entry in catalogue:
            faults += [f"{entry.msgid!r} {fault}" for fault in faults_of(entry, forms)]
            faults += [f"{entry.msgid!r} is stale"] * (key_of(entry) not in wanted)

    assert not faults, "See docs/words.md:\n" + "\n".join(faults)


@pytest.mark.parametrize(
    ("text", "flags", "fault"),
    [
        ("", [], "is missing"),
        ("%(count)s Züge", ["fuzzy"], "is stale"),
        ("%(zahl)s Züge", [], "has other placeholders"),
        ("<b>%(count)s Züge", [], "has other placeholders"),
        ('"%(count)s" Züge', [], "has a straight quote"),
    ],
)
def test_the_check_finds_each_kind_of_fault(text, flags, fault):
    [found] = faults_of(polib.POEntry(msgid="%(count)s moves", msgstr=text, flags=flags), 2)

    assert found.startswith(fault)


@pytest.mark.parametrize("language", [code for code, _ in settings.LANGUAGES])
def test_the_lesson_calls_a_counter_what_its_label_says(language):
    with translation.override(language):
        assert translation.pgettext("count of open lanes", "Open") in str(STEPS[-1].moral)


def test_japanese_sentences_are_joined_without_a_space():
    with translation.override("ja"):
        assert " " not in MARBLES.say(Message("lost"), Message("no_rainbows"))
