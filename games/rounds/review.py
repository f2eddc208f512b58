"""A finished round, gone over by its game's reviewer."""

from collections.abc import Sequence

from django.core.cache import cache

from games.engine.review import Findings, Reviewer
from games.engine.rules import Json
from games.engine.workers import for_players
from games.models import Round
from games.rounds.entry import Entry
from games.rounds.referee import Referee, Request

KEEP_SECONDS = 24 * 3600


def carry_on(round: Round, reviewer: Reviewer, line: Sequence[Entry]) -> Findings:
    """Continues the review by one step from its cached findings, unless done. Raises NoAnswer."""
    key = f"review:{round.pk}:{line[-1].version}:{line[-1].at_ms}"
    found: Findings = cache.get(key) or Findings(best=round.solution)
    if not found.done:
        found = for_players.run(reviewer, [entry.position for entry in line], found)
        cache.set(key, found, KEEP_SECONDS)
    return found


def played_out(round: Round, entry: Entry, moves: Sequence[str]) -> list[Json]:
    """That entry and these moves after it, as a replay's turns."""
    referee = Referee.with_par(round).in_hindsight()
    told: list[tuple[Entry, list[Json]]] = [(entry._replace(version=0, over=False), [])]
    for move in moves:
        told.append(referee.follow(told[-1][0], Request(move, "", 0, 0)))
    return [
        {"version": n, "move": each.text, "events": events, "state": referee.state(each, 0, 0, 0)}
        for n, (each, events) in enumerate(told)
    ]
