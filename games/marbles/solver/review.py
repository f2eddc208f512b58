"""Finds the move at which a board stopped being clearable.

A shift that pops nothing can be shifted back, so it changes nothing about that. However long the
round, that leaves at most 19 stretches between pops and rainbows, and a bisection over them.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from games.engine.review import Findings
from games.marbles.rules import Position, marbles
from games.marbles.rules.board import GAP
from games.marbles.rules.counting import stranded
from games.marbles.solver.coach import thrifty_clear, why_lost
from games.marbles.solver.idea import idea_of
from games.marbles.solver.search import Budget, shorten

POSITIONS_PER_STRETCH = 110_000
WIDEST_BEAM = 36


def review(stored: Sequence[str], found: Findings) -> Findings:
    positions = [marbles.load(text) for text in stored]
    stretches = _stretches(positions)
    if not found.percent:
        found = _at_a_glance(positions, stretches, found)
    if undecided := _undecided(stretches, found):
        # Most rounds are lost where counting first shows it, so the search begins there.
        stretch = undecided[len(undecided) // 2 if found.percent else -1]
        found = _search(positions, stretch, found)
    searches_left = len(_undecided(stretches, found)).bit_length()
    return replace(found, percent=max(found.percent, 100 - 15 * searches_left))


def _stretches(positions: Sequence[Position]) -> list[range]:
    stock = [(each.board.count(GAP), each.rainbows) for each in positions]
    starts = [0, *(place for place in range(1, len(stock)) if stock[place] != stock[place - 1])]
    return [range(*ends) for ends in pairwise([*starts, len(positions)])]


def _at_a_glance(
    positions: Sequence[Position], stretches: list[range], found: Findings
) -> Findings:
    start = positions[0]
    if not found.best and (moves := thrifty_clear(start, Budget(POSITIONS_PER_STRETCH)).moves):
        used = sum(move.endswith("rainbow") for move in moves)
        found = replace(found, best=shorten(start._replace(rainbows=used), moves, WIDEST_BEAM))
    if positions[-1].is_clear:
        return replace(found, winnable=len(positions) - 1)
    for stretch in stretches:
        if stranded((position := positions[stretch.start]).board, position.rainbows):
            return replace(found, lost=stretch.start, why=why_lost(position))
    return found


def _undecided(stretches: list[range], found: Findings) -> list[range]:
    after = -1 if found.winnable is None else found.winnable
    before = stretches[-1].stop if found.doubted is None else found.doubted
    untried = (stretch for stretch in stretches if stretch.start not in found.unsolved)
    return [stretch for stretch in untried if after < stretch[-1] and stretch.start < before]


def _search(positions: Sequence[Position], stretch: range, found: Findings) -> Findings:
    """From the stretch's last position, where the player chose."""
    place = stretch[-1]
    outcome = thrifty_clear(positions[place], Budget(POSITIONS_PER_STRETCH))
    if outcome.verdict == "solved":
        return _following(positions, place, outcome.moves, found)
    if outcome.verdict == "impossible":
        return replace(found, lost=stretch.start, why=why_lost(positions[place]))
    found = replace(found, unsolved=found.unsolved | {stretch.start})
    is_the_last_hope = found.best and found.winnable is None and not stretch.start
    return _following(positions, 0, found.best, found) if is_the_last_hope else found


def _following(
    positions: Sequence[Position], place: int, line: Sequence[str], found: Findings
) -> Findings:
    """As far as the player went the same way, so that the better move is never their own."""
    for move in tuple(line):
        if [marbles.play(positions[place], move).position] != positions[place + 1 : place + 2]:
            break
        place, line = place + 1, line[1:]
    idea = idea_of(positions[place], line)[0] if line else ()
    return replace(found, winnable=place, line=line, idea=idea)
