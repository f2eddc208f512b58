"""Playing a round's log again from its moves alone, to check what was stored."""

from collections import deque
from collections.abc import Iterator

from games.models import Round
from games.rounds import limits, log
from games.rounds.entry import UNDO, Entry
from games.rounds.referee import Referee, Request
from games.rounds.refusal import Refusal

CHUNK = 1000


class Disagreement(Exception):
    """A stored entry is not what its move gives."""


def stored_entries(round: Round) -> Iterator[Entry]:
    first = 0
    while chunk := log.between(round.pk, first, first + CHUNK - 1):
        yield from chunk
        first += CHUNK


def verified_entries(round: Round) -> Iterator[Entry]:
    """The whole log, in bounded memory. Raises Disagreement at the first entry that is wrong."""
    referee, entries = Referee.of(round).in_hindsight(), stored_entries(round)
    line: deque[Entry] = deque(maxlen=limits.UNDO_DEPTH)
    yield (head := next(entries))
    for stored in entries:
        request = Request(stored.text, stored.client_id, stored.at_ms, stored.active_ms)
        earlier = line.pop() if stored.text == UNDO and line else None
        try:
            played, _ = referee.follow(head, request, earlier)
        except Refusal as refusal:
            raise Disagreement(f"version {stored.version} is refused: {refusal}") from None
        if played != stored:
            raise Disagreement(f"version {stored.version} is not what its move gives")
        if played.moves > head.moves:
            line.append(head)
        yield (head := played)
