"""An admin's own test play as proof that a layout can be cleared."""

from contextlib import suppress

from accounts.models import Player
from games.models import Move, Purpose, Result
from games.rules.marbles import MARBLES, marbles
from games.starts.marbles.proof import Proof
from games.starts.marbles.reader import BadLayout


def playtest_proof(layout: str, admin: Player) -> Proof | None:
    """The shortest clear without rainbows. Moves that were undone are no part of it."""
    clears = Result.objects.filter(
        player=admin,
        progress=MARBLES,
        round__purpose=Purpose.TEST,
        round__log__version=0,
        round__log__position=marbles.dump(marbles.start(layout)),
    )
    for clear in clears.order_by("moves"):
        with suppress(BadLayout):
            return Proof(layout, _line_to(clear))
    return None


def _line_to(clear: Result) -> list[str]:
    log = Move.objects.filter(round=clear.round_id, version__lte=clear.version)
    rows = log.values_list("version", "reached_by", "undo_to")
    steps = {version: (move, before) for version, move, before in rows}
    line, version = [], clear.version
    for _ in range(clear.moves):
        move, version = steps[version]
        line.append(move)
    return line[::-1]
