"""Sentences on paths that no walk through the site takes, found in the source."""

import re

import pytest

from tests.words import in_python, in_scripts, in_templates, pseudo
from tests.words.extraction import DOMAINS, ROOT, sources

pytestmark = pytest.mark.once


def assert_none(find, *patterns, but="^$"):
    names = [str(path.relative_to(ROOT)) for path in sources(*patterns)]
    faults = [
        f"{name}: {text}"
        for name in names
        if not re.search(but, name)
        for text in find((ROOT / name).read_text(encoding="utf-8"))
    ]
    assert names
    assert not faults, "See docs/words.md:\n" + "\n".join(faults)


def test_templates_have_no_words_outside_translate_tags():
    assert_none(in_templates.bare_texts, "*.html", "templates/**/*.txt")


def test_scripts_have_no_sentences_outside_gettext():
    assert_none(in_scripts.bare_texts, "*.js")


def test_styles_have_no_words():
    assert_none(re.compile(r"""(?<!-)content:[^;]*["'][^"';]*[A-Za-z]{2}[^;]*""").findall, "*.css")


def test_python_has_no_sentences_outside_gettext():
    assert_none(in_python.bare_texts, "*.py", but=in_python.FOR_OPERATORS)


def test_python_translates_nothing_on_import():
    assert_none(in_python.translated_on_import, "*.py")


def test_xgettext_finds_all_that_the_scripts_ask_for(locale):
    extracted = pseudo.messages(locale / "djangojs.pot")

    def missing(source):
        return [asked for asked in in_scripts.asked_for(source) if asked not in extracted]

    assert_none(missing, "*.js", but="shell/words.js")


@pytest.mark.parametrize("domain", DOMAINS)
def test_placeholders_have_names_and_plurals_are_real(locale, domain):
    texts = [text for _, text in pseudo.messages(locale / f"{domain}.pot")]

    assert texts
    assert not [text for text in texts if re.search(r"(?<!%)%[sd]|\{\d*\}|[a-z]\(s\)", text)]


@pytest.mark.parametrize(
    ("find", "source", "found"),
    [
        (in_templates.bare_texts, '<p>{% translate "Won" %} again</p>', ["again"]),
        (in_templates.bare_texts, '<a title="Go to {{ place }}" class="on">', ["Go to"]),
        (in_templates.bare_texts, '{% include "a.html" with a="Help" b=_("Yes") %}', ["Help"]),
        (in_scripts.bare_texts, 'say(won ? gettext("You win!") : "You lose.")', ["You lose."]),
        (in_scripts.bare_texts, "say(`Level ${n}`); // Not this one.", ["Level ${n}"]),
        (in_python.bare_texts, 'say(_("You win"), "You lose")', ["line 1: You lose"]),
        (in_python.bare_texts, 'say(_(f"Level {n}"))', ["line 1: Level 0"]),
        (in_python.bare_texts, 'logger.error("It has gone wrong.")', []),
        (
            in_python.translated_on_import,
            "from django.utils.translation import gettext as _\nWON = _('Won')",
            ["line 2: _('Won')"],
        ),
    ],
)
def test_each_check_finds_a_planted_word(find, source, found):
    assert find(source) == found
