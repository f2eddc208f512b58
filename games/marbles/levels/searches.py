"""What the editor can ask of the solver: check a layout, generate one, or prove one to publish."""

import secrets
from collections.abc import Callable, Iterator
from math import inf
from random import Random

from django.core.cache import cache
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from games.engine.workers import NoAnswer
from games.marbles.levels import jobs
from games.marbles.levels.jobs import Progress, in_worker
from games.marbles.levels.playtests import playtest_proof
from games.marbles.levels.proof import Proof, prove
from games.marbles.levels.publishing import GAME, record_measures
from games.marbles.levels.reader import BadLayout
from games.marbles.rules import MARBLES, marbles
from games.marbles.rules.board import from_text, to_text
from games.marbles.solver import difficulty, generator
from games.marbles.solver.difficulty import Measures
from games.models import Revision, SavedStart
from games.starts import made
from plumbing.text import paragraph
from plumbing.types import Text

STEPS = 10
"""A long search is split into this many steps, to report progress and let other searches run."""
TOLERANCE = 0.4


def check(layout: str, admin: Player) -> Iterator[Progress]:
    """A job that solves and measures a layout which has no faults."""
    yield Progress(_("Looking for a clear…"))
    found = seek_proof(layout, admin)
    proof, no_proof = (found, "") if isinstance(found, Proof) else (None, found)

    if not (measures := _known_measures(layout)) and _has_measures(layout):
        board, games = from_text(layout), []
        for step in range(STEPS):
            yield Progress(_("Measuring difficulty…"), 100 * (step + 1) // (STEPS + 1))
            playouts = difficulty.PLAYOUTS // STEPS
            games += in_worker(difficulty.playouts, board, playouts, seed=str(step))
        measures = in_worker(difficulty.measures, board, games)
        cache.set(f"level-difficulty:{layout}", measures, jobs.KEEP_SECONDS)
    if measures:
        record_measures(layout, measures)
    yield Progress(
        _("Checked."), 100, layout=layout, proof=proof, no_proof=no_proof, measures=measures
    )


def generate(aim: generator.Aim) -> Iterator[Progress]:
    """A job that proposes a layout of about this difficulty."""
    nearest = (inf, b"")
    for step in range(STEPS):
        yield Progress(_("Trying layouts…"), 100 * step // STEPS)
        chance = Random(secrets.token_hex())
        found = in_worker(generator.tuned, aim, chance, playouts=96, tolerance=TOLERANCE, tries=15)
        if (nearest := min(nearest, found))[0] <= TOLERANCE:
            break
    yield Progress(_("Generated."), 100, layout=to_text(nearest[1]))


def complete_measures(revision: Revision, admin: Player) -> None:
    """Publishing does not wait for the measures. They follow in the background."""
    if measures := _known_measures(revision.layout):
        record_measures(revision.layout, measures)
    elif _has_measures(revision.layout):
        jobs.start(check(revision.layout, admin))


def _solve_for_staff(layout: str) -> Proof:
    return in_worker(prove, layout, any_shape=True)


def seek_proof(
    layout: str, maker: Player | None, solve: Callable[[str], Proof] = _solve_for_staff
) -> "Proof | Text":
    """The shorter of the solver's clear and the maker's test play, or else why there is no proof.

    It may wait for the solver. `found_proof` then has the same answer at once.
    """
    found = _solved(layout, solve)
    played = playtest_proof(layout, maker) if maker else None
    if played and (not isinstance(found, Proof) or len(played.solution) < len(found.solution)):
        found = played
    cache.set(f"level-proof:{layout}", found, jobs.KEEP_SECONDS)
    return found


def found_proof(layout: str) -> "Proof | Text":
    found: Proof | Text = cache.get(f"level-proof:{layout}", _("Check the layout first."))
    return found


def _solved(layout: str, solve: Callable[[str], Proof]) -> "Proof | Text":
    boards = SavedStart.objects.filter(game_name=GAME, kind=made.KIND.name, setup=layout)
    if stored := Revision.objects.filter(layout=layout).first() or boards.first():
        return Proof(layout, stored.solution)
    if isinstance(earlier := found_proof(layout), Proof):
        return earlier
    cause: Text | None = cache.get(f"level-unsolved:{layout}")
    try:
        return cause or solve(layout)
    except BadLayout as error:
        advice = _("A test play that clears it without rainbows counts as proof.")
        cause = lazy(paragraph, str)(error.args[0], advice)
        cache.set(f"level-unsolved:{layout}", cause, jobs.KEEP_SECONDS)
    except NoAnswer as error:
        cause = error.args[0]
    assert cause
    return cause


def _has_measures(layout: str) -> bool:
    """Only debt is defined for a board that is not full. The others could take for ever on one."""
    return marbles.start(layout).total == MARBLES


def _known_measures(layout: str) -> Measures | None:
    measured = Revision.objects.filter(layout=layout).exclude(hasty_wins=None)
    stored = measured.values_list(*Measures._fields).first()
    return Measures._make(stored) if stored else cache.get(f"level-difficulty:{layout}")
