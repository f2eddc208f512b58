"""Marbles hints: the next move of a line that clears the board, or the way back to one."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from games.engine.advice import Advice, Question
from games.engine.rules import Message
from games.marbles.rules import Position, marbles
from games.marbles.rules.board import RAINBOW
from games.marbles.rules.counting import stranded
from games.marbles.solver.idea import idea_of
from games.marbles.solver.search import Budget, Outcome, clears, solve

SEARCH_POSITIONS = 160_000
LOOK_BACK_POSITIONS = 160_000
POSITIONS_PER_TRY = 50_000
"""Spent on keeping a rainbow in hand, or on one earlier position, before moving on."""

_Lines = dict[Position, Sequence[str]]


def advise(question: Question) -> Advice:
    position = marbles.load(question.position)
    # Both solutions only move forwards, and the level's own is preferred where they meet. So a
    # player who follows hints switches between them at most once, and never goes in circles.
    known = _along(question.memo.get("from", ""), question.memo.get("moves", ()))
    known |= _along(question.start, question.solution)
    if position in known:
        return _show(position, known[position])
    outcome = thrifty_clear(position, Budget(SEARCH_POSITIONS))
    if outcome.verdict == "solved":
        return _show(position, outcome.moves)

    if outcome.verdict == "impossible":
        advice = Advice("impossible", [Message("lost"), *why_lost(position)])
    else:
        advice = Advice("not_found", [Message("not_found")])
    if not (found := _look_back([marbles.load(text) for text in question.past], known)):
        return replace(advice, says=[*advice.says, Message("no_way_back")], memo=question.memo)
    undos, earlier, line = found
    return replace(advice, undos=undos, memo=_show(earlier, line).memo)


def _along(start: str, moves: Sequence[str]) -> _Lines:
    """Each position on a winning line, with the moves that are left from its last visit."""
    lines: _Lines = {}
    if start and clears(position := marbles.load(start), moves):
        for played, move in enumerate(moves):
            lines[position] = moves[played:]
            position = marbles.play(position, move).position
    return lines


def thrifty_clear(position: Position, budget: Budget) -> Outcome:
    """Allow no rainbow from the hand, then one, then both."""
    for allowed in range(position.rainbows):
        with budget.part(min(POSITIONS_PER_TRY, budget.positions / 2)) as short:
            outcome = solve(Position(position.board, allowed), short)
        if outcome.verdict == "solved":
            return outcome
    return solve(position, budget)


def _look_back(past: list[Position], known: _Lines) -> tuple[int, Position, Sequence[str]] | None:
    budget = Budget(LOOK_BACK_POSITIONS)
    # The same marbles in other places are nearly always as hard, so each set gets one search.
    too_hard = set()
    for undos, position in enumerate(past, 1):
        if position in known:
            return undos, position, known[position]
        if (marbles_left := (position.rainbows, *sorted(position.board))) not in too_hard:
            with budget.part(POSITIONS_PER_TRY) as short:
                outcome = thrifty_clear(position, short)
            if outcome.verdict == "solved":
                return undos, position, outcome.moves
            if outcome.verdict == "out_of_budget":
                too_hard.add(marbles_left)
    return None


def tell(position: str, line: Sequence[str]) -> Advice:
    return _show(marbles.load(position), line)


def _show(position: Position, line: Sequence[str]) -> Advice:
    says = [
        Message(f"hint_{line[0].partition('-')[2]}"),
        Message("clears") if len(line) == 1 else Message("clears_in", {"count": len(line)}),
    ]
    memo = {"from": marbles.dump(position), "moves": list(line)}
    idea, marks = idea_of(position, line)
    return Advice("move", says, line[0], memo=memo, idea=idea, marks=marks)


def why_lost(position: Position) -> list[Message]:
    """For a position that is proven to be lost."""
    if not (few := stranded(position.board, position.rainbows)):
        return [Message("few_every_way")]
    rainbows = position.rainbows + position.board.count(RAINBOW)
    return [
        *(Message(f"few_{letter}", {"count": count}) for letter, count in few.items()),
        Message("few_rainbows", {"count": rainbows}) if rainbows else Message("no_rainbows"),
        *([Message(_why_too_few(rainbows, few.values()))] if rainbows else []),
    ]


def _why_too_few(rainbows: int, counts: Collection[int]) -> str:
    """The case of `can_be_saved` that fails."""
    return "three_lone" if rainbows > 1 else "lone" if 1 in counts else "five_pairs"
