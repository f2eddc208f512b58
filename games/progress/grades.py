"""How a result compares with par. That compares nobody with anybody."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.engine.game import Game
from games.engine.par import Par
from games.models import Round, SavedStart

MEDAL_SHARES = (10, 30, 60)
"""The percentages of par for each medal in an endless game. docs/performance.md has the trials."""


class Grade(NamedTuple):
    """Of a score in an endless game."""

    percent: int
    medals: int
    needed: list[int]
    """The score that wins each medal."""


def of_score(score: int, par: int) -> Grade:
    needed = [max(1, -(-par * share // 100)) for share in MEDAL_SHARES]
    return Grade(100 * score // max(par, 1), sum(score >= each for each in needed), needed)


def of_round(round: Round, score: int) -> Grade | None:
    """None unless its par is a score."""
    return of_score(score, par.score) if round.game.endless and (par := round.par) else None


def bands(game: Game) -> list[str]:
    """The names of the rows in a table of results against par, best first."""
    if not game.endless:
        return [_("Par or better"), _("Up to twice par"), _("Over twice par"), _("Not cleared")]
    medals = [_("Gold"), _("Silver"), _("Bronze")]
    return [_("Par or better"), *medals, _("No medal")]


def band_of(game: Game, par: Par, score: int, fewest_moves: int | None) -> int:
    if game.endless:
        return 0 if score >= par.score else 4 - of_score(score, par.score).medals
    return (
        3 if fewest_moves is None else (fewest_moves > par.moves) + (fewest_moves > 2 * par.moves)
    )


def medals_on(start: SavedStart | None, score: int, by_the_rules: int) -> int:
    """Where par is the coach's score, medals follow from that, and are not stored."""
    return (
        of_score(score, start.coachs_score).medals if start and start.coachs_score else by_the_rules
    )
