"""What the rules and the coach of Marbles say."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from plumbing.types import Text


def grade_of(level: int) -> int:
    """Easy, medium or hard, from 0, for a board that is like that shipped level."""
    return (level > 3) + (level > 6)


class _ByDifficulty:
    def __init__(self, *titles: Text) -> None:
        self._titles = titles

    def __mod__(self, values: Mapping[str, int]) -> str:
        return str(self._titles[grade_of(values["number"])])


WORDS: dict[str, Any] = {
    "puzzle": ngettext_lazy(
        "Clear the board in %(count)d", "Clear the board in %(count)d", "count"
    ),
    "fresh": _ByDifficulty(_("Easy new board"), _("Medium new board"), _("Hard new board")),
    "own_layout": _("Handmade board"),
    "not_in": ngettext_lazy(
        "The board cannot be cleared in %(count)d more move.",
        "The board cannot be cleared in %(count)d more moves.",
        "count",
    ),
    "malformed": _('A move looks like "d1-down" or "d4-rainbow".'),
    "over": _("The round is over."),
    "no_marble": _("There is no marble on %(cell)s."),
    "no_gap": _("There is no gap that way."),
    "no_rainbow": _("No rainbow is left in hand."),
    "not_a_gap": _("A rainbow goes on a gap."),
    "last_gap": _("The last gap takes a rainbow only if that makes a match."),
    "together_R": ngettext_lazy(
        "This %(count)d red can pop.", "These %(count)d reds can pop together.", "count"
    ),
    "together_G": ngettext_lazy(
        "This %(count)d green can pop.", "These %(count)d greens can pop together.", "count"
    ),
    "together_B": ngettext_lazy(
        "This %(count)d blue can pop.", "These %(count)d blues can pop together.", "count"
    ),
    "together_Y": ngettext_lazy(
        "This %(count)d yellow can pop.", "These %(count)d yellows can pop together.", "count"
    ),
    "together_P": ngettext_lazy(
        "This %(count)d purple can pop.", "These %(count)d purples can pop together.", "count"
    ),
    "together_any": ngettext_lazy(
        "This %(count)d marble can pop.", "These %(count)d marbles can pop together.", "count"
    ),
    "takes": ngettext_lazy("That takes %(count)d move.", "That takes %(count)d moves.", "count"),
    "takes_rainbow": ngettext_lazy(
        "That takes %(count)d move, with a rainbow.",
        "That takes %(count)d moves, with a rainbow.",
        "count",
    ),
    "takes_rainbows": ngettext_lazy(
        "That takes %(count)d move, with two rainbows.",
        "That takes %(count)d moves, with two rainbows.",
        "count",
    ),
    "left_R": ngettext_lazy("%(count)d red is left.", "%(count)d reds are left.", "count"),
    "left_G": ngettext_lazy("%(count)d green is left.", "%(count)d greens are left.", "count"),
    "left_B": ngettext_lazy("%(count)d blue is left.", "%(count)d blues are left.", "count"),
    "left_Y": ngettext_lazy("%(count)d yellow is left.", "%(count)d yellows are left.", "count"),
    "left_P": ngettext_lazy("%(count)d purple is left.", "%(count)d purples are left.", "count"),
    "spare": ngettext_lazy(
        "Threes alone would strand %(count)d.", "Threes alone would strand %(count)d.", "count"
    ),
    "hint_up": _("Shift the marked marble up."),
    "hint_down": _("Shift the marked marble down."),
    "hint_left": _("Shift the marked marble left."),
    "hint_right": _("Shift the marked marble right."),
    "hint_rainbow": _("Put a rainbow on the marked gap."),
    "clears": _("That clears the board."),
    "clears_in": ngettext_lazy(
        "The board can be cleared in %(count)d move.",
        "The board can be cleared in %(count)d moves.",
        "count",
    ),
    "not_found": _("No way to clear the board was found, though one may exist."),
    "no_way_back": _("Undo reaches no position that is known to be clearable."),
    "lost": _("The board can no longer be cleared."),
    "few_every_way": _("Every way on leaves too few of some colour."),
    "few_R": ngettext_lazy("Only %(count)d red is left.", "Only %(count)d reds are left.", "count"),
    "few_G": ngettext_lazy(
        "Only %(count)d green is left.", "Only %(count)d greens are left.", "count"
    ),
    "few_B": ngettext_lazy(
        "Only %(count)d blue is left.", "Only %(count)d blues are left.", "count"
    ),
    "few_Y": ngettext_lazy(
        "Only %(count)d yellow is left.", "Only %(count)d yellows are left.", "count"
    ),
    "few_P": ngettext_lazy(
        "Only %(count)d purple is left.", "Only %(count)d purples are left.", "count"
    ),
    "few_rainbows": ngettext_lazy(
        "Only %(count)d rainbow is left.", "Only %(count)d rainbows are left.", "count"
    ),
    "lone": _("A lone marble needs two rainbows."),
    "three_lone": _("Two rainbows can save two lone marbles at most."),
    "five_pairs": _("One rainbow can save four pairs at most."),
    "no_rainbows": _("No rainbow is left."),
}
