"""Playing a round's log again from its moves alone, to check what was stored."""

from collections.abc import Iterable, Iterator, Mapping

from games.models import Round
from games.rounds import log
from games.rounds.entry import Entry
from games.rounds.packed import Unreadable
from games.rounds.referee import Referee, Request
from plumbing.refusal import Refusal

AT_HAND = 1000


class Disagreement(Exception):
    """A stored entry is not what its move gives."""


def verified_entries(round: Round, entries: Iterable[Entry] | None = None) -> Iterator[Entry]:
    """The whole log, in bounded memory. Raises Disagreement at the first entry that is wrong."""
    referee, head, at_hand = Referee.of(round).in_hindsight(), None, dict[int, Entry]()
    try:
        for stored in entries or log.whole(round.pk):
            if head:
                _check(referee, head, stored, at_hand)
            at_hand[stored.version] = stored
            at_hand.pop(stored.version - AT_HAND, None)
            yield (head := stored)
    except Unreadable as cause:
        raise Disagreement(str(cause)) from None


def _check(referee: Referee, head: Entry, stored: Entry, at_hand: Mapping[int, Entry]) -> None:
    """`head` and all before it are verified, so an undo or redo can trust what it recalls."""
    earlier = None
    if (recalled := head.recalls(stored.text)) is not None:
        earlier = at_hand.get(recalled) or log.read([(head.round_id, recalled)])[0]
    request = Request(stored.text, stored.client_id, stored.at_ms, stored.active_ms)
    try:
        played, _ = referee.follow(head, request, earlier)
    except Refusal as refusal:
        raise Disagreement(f"version {stored.version} is refused: {refusal}") from None
    if played != stored:
        raise Disagreement(f"version {stored.version} is not what its move gives")
