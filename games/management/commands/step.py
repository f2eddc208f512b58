import json
import signal
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

from django.core.management.base import BaseCommand

from games.engine.catalogue import GAMES
from games.engine.rules import BadPosition, IllegalMove, Json, MalformedMove

LONGEST_LINE = 1024 * 1024


class Command(BaseCommand):
    help = "Plays one move for each JSON line on standard input, and prints one result line each."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if hasattr(signal, "SIGPIPE"):  # End quietly if the reader goes away, as filters do.
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        for line in _lines(sys.stdin.buffer):
            self.stdout.write(json.dumps(answer(line)))
            self.stdout.flush()  # A bot waits for this answer before it writes the next line.


def answer(line: bytes) -> Json:
    if len(line) > LONGEST_LINE:
        return {"error": "The line is longer than 1 MiB."}
    try:
        case = json.loads(line)
    except (ValueError, RecursionError) as error:
        return {"error": f"The line cannot be read as JSON: {error}"}
    if not isinstance(case, dict):
        return {"error": "The line must be a JSON object."}
    if not isinstance(game := case.get("game"), str) or game not in GAMES:
        return {"error": f'"game" must be one of: {", ".join(GAMES)}.'}
    if not isinstance(move := case.get("move"), str):
        return {"error": '"move" must be a string.'}

    engine = GAMES[game].engine
    try:
        turn = engine.play(engine.read(case), move)
    except BadPosition as error:
        return {"error": str(error)}
    except MalformedMove as error:
        return {"error": GAMES[game].say(error.message)}
    except IllegalMove:
        return {"legal": False}
    view = engine.view(turn.position)
    next_moves = view.pop("legal")
    return {
        "legal": True,
        "game": game,
        **view,
        **engine.summary(turn),
        "points": turn.points,
        "over": engine.over(turn.position),
        "legal_moves": next_moves,
        "events": turn.events,
    }


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """The lines that are not blank. Of one that is too long, only the start is held in memory."""
    while line := stream.readline(LONGEST_LINE + 1):
        rest = line
        while len(rest) > LONGEST_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(LONGEST_LINE + 1)
        if line.strip() or len(line) > LONGEST_LINE:
            yield line
