"""A result in words, for a challenge's page and its preview."""

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from games.engine.game import UNDOS, Column
from games.models import Challenge, Result
from games.rounds.challenges import Comparison
from games.templatetags.threefall import clock
from plumbing.text import paragraph

register = template.Library()


@register.filter
def feat(result: Result) -> str:
    """It follows a colon, as in "Ada: cleared in 18 moves"."""
    if result.round.is_puzzle:
        return (
            pgettext("a puzzle", "solved") if result.medals else pgettext("a puzzle", "not solved")
        )
    values = {"moves": intcomma(result.moves), "points": _points(result.score)}
    if result.medals:
        return (
            ngettext("cleared in %(moves)s move", "cleared in %(moves)s moves", result.moves)
            % values
        )
    if result.round.game.endless:
        return (
            ngettext("%(points)s in %(moves)s move", "%(points)s in %(moves)s moves", result.moves)
            % values
        )
    return _("%(points)s, not cleared") % values


def _points(score: int) -> str:
    return ngettext("%(number)s point", "%(number)s points", score) % {"number": intcomma(score)}


@register.filter
def claim(challenge: Challenge) -> str:
    values = {"name": challenge.shown_name, "feat": feat(challenge.result)}
    if values["name"]:
        return _("A challenge from %(name)s: %(feat)s") % values
    return _("A challenge: %(feat)s") % values


def _aids(result: Result) -> list[Column]:
    spent = result.round.game.spent_heading if not result.round.is_puzzle else ""
    return [*([Column("spent", spent)] if spent else []), UNDOS, Column("hints", _("Hints"))]


@register.filter
def aids(result: Result) -> str:
    """Those that it took, so that a claim is never better than the truth."""
    used = {heading: getattr(result, key) for key, heading, _fewer in _aids(result)}
    form = _("%(name)s: %(number)s.")
    return paragraph(
        *(form % {"name": name, "number": intcomma(n)} for name, n in used.items() if n)
    )


@register.filter
def is_unbeatable(result: Result) -> bool:
    """A solved puzzle, or a clear without rainbows that is proven to be the shortest."""
    if (round := result.round).is_puzzle:
        return bool(result.medals)
    shortest = round.revision and round.revision.is_shortest and len(round.revision.solution)
    return bool(result.medals and not result.spent and result.moves == shortest)


@register.filter
def goal(result: Result) -> str:
    """In few words, for above the board."""
    moves = ngettext("%(number)s move", "%(number)s moves", result.moves)
    figure = moves % {"number": intcomma(result.moves)} if result.medals else _points(result.score)
    return _("Rival: %(figure)s") % {"figure": figure}


@register.filter
def summary(challenge: Challenge) -> str:
    if is_unbeatable(challenge.result):
        question = _("“%(title)s”: can you match that?")
    else:
        question = _("“%(title)s”: can you do better?")
    return paragraph(question % {"title": challenge.round}, aids(challenge.result)).strip()


@register.filter
def side_by_side(comparison: Comparison) -> list[tuple[object, str, str]]:
    """Each row has a heading, the friend's figure and the sender's."""
    own, theirs = comparison.own, comparison.challenge.result
    counted = () if own.round.is_puzzle else own.round.game.columns
    taken = [aid for aid in _aids(own) if getattr(own, aid.key) or getattr(theirs, aid.key)]
    rows: list[tuple[object, str, str]] = [
        (heading, intcomma(getattr(own, key)), intcomma(getattr(theirs, key)))
        for key, heading, _fewer in dict.fromkeys([*counted, *taken])
    ]
    if own.round.is_puzzle:
        rows.insert(0, (_("Puzzle"), feat(own), feat(theirs)))
    return [*rows, (_("Time"), clock(own.active_ms), clock(theirs.active_ms))]
