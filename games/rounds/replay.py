"""Replays a stored round, as turns for a board or as text."""

import json
from collections.abc import Iterator
from itertools import islice, pairwise

from games.engine.rules import Json
from games.models import Round
from games.rounds import log
from games.rounds.entry import Entry
from games.rounds.referee import Referee, Request
from plumbing.streaming import ROWS_PER_QUERY

CHUNK = 50


def state_at(round: Round, entry: Entry, last: int) -> Json:
    """The log does not say when hints were given, so only the `last` turn knows how many."""
    referee = Referee.with_par(round).in_hindsight()
    if entry.version == last:
        return referee.state(entry, round.hints, round.active_ms, entry.at_ms)
    return referee.state(entry, None if round.hints else 0, 0, entry.at_ms)


def turns(round: Round, chunk: int, last: int | None = None) -> list[Json]:
    """Up to CHUNK turns as the socket sends them, from version `chunk` × CHUNK and up to `last`."""
    first, last = chunk * CHUNK, last or log.head(round).version
    entries = log.between(round.pk, first - 1, min(first + CHUNK - 1, last))
    told = [(entry, _events(round, head, entry)) for head, entry in pairwise(entries)]
    return [
        {
            "version": entry.version,
            "move": entry.text,
            "events": events,
            "state": state_at(round, entry, last),
        }
        for entry, events in (told if first else [(entries[0], []), *told])
    ]


def _events(round: Round, head: Entry, entry: Entry) -> list[Json]:
    if not (referee := Referee.of(round).in_hindsight()).rules:
        return []  # The stored positions still show.
    request = Request(entry.text, "", entry.at_ms, entry.active_ms)
    # An undo's own entry holds the position that it went back to, and a redo's the move.
    return referee.follow(head, request, earlier=entry)[1]


def transcript(round: Round) -> Iterator[str]:
    """A file for programs too, so its keys are fixed. `threefall step` reads its opening."""
    [opening] = log.between(round.pk, 0, 0)
    referee = Referee.of(round)
    view = referee.engine.view(referee.position(opening))
    del view["legal"]
    yield f"Threefall: {' '.join(str(round).split())}\n"
    yield f"Started: {round.started_at:%Y-%m-%d %H:%M} UTC\n"
    yield f"Hints: {round.hints}\n"
    yield f"Opening: {json.dumps({'game': round.game_name, **view})}\n\n"
    yield f"{'Turn':>6}  {'Move':<12}{'Score':>8}{'Seconds':>10}\n"
    lines = (
        f"{move.version:>6}  {move.text:<12}{move.score:>8}{move.active_ms / 1000:>10.1f}\n"
        for move in islice(log.whole(round.pk), 1, None)
    )
    while piece := "".join(islice(lines, ROWS_PER_QUERY)):
        yield piece
