"""A maker's own test play as proof that a layout can be cleared."""

from contextlib import suppress

from accounts.models import Player
from games.marbles.levels.proof import Proof
from games.marbles.levels.reader import BadLayout
from games.marbles.rules import marbles
from games.models import Purpose, Result
from games.rounds import log


def playtest_proof(layout: str, maker: Player) -> Proof | None:
    """The shortest clear without rainbows. Moves that were undone are no part of it."""
    clears = Result.objects.filter(
        player=maker,
        medals__gt=0,
        round__purpose=Purpose.TEST,
        round__log__version=0,
        round__log__position=marbles.dump(marbles.start(layout)),
    )
    for clear in clears.order_by("moves"):
        with suppress(BadLayout):
            return Proof(layout, list(log.moves_to(clear.round_id, clear.version)))
    return None
