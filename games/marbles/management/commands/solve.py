import json
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from games.engine.rules import Json
from games.marbles.levels.faults import start_faults
from games.marbles.levels.reader import LIMIT, BadLayout, read_layout
from games.marbles.rules import Position
from games.marbles.rules.board import from_text
from games.marbles.solver.search import Budget, solve
from plumbing.files import opened


class Command(BaseCommand):
    help = "Finds a way to clear each Marbles layout without rainbows, and prints it as JSON."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="- is standard input.")
        parser.add_argument(
            "--budget",
            type=int,
            default=Budget().positions,
            metavar="POSITIONS",
            help="Give up on a layout after this many positions (default: %(default)s).",
        )

    def handle(self, *args: Any, files: list[str], budget: int, **options: Any) -> None:
        failed = False
        for name in files:
            try:
                result = _solve(_read(name), Budget(budget))
            except (BadLayout, OSError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                self.stderr.write(f"{name}: {cause}")
                failed = True
            else:
                self.stdout.write(json.dumps(result | {"file": name}))
        if failed:
            sys.exit(1)


def _read(name: str) -> str:
    with opened(name) as file:
        layout = read_layout(file.read(LIMIT + 1))
    if causes := [fault.message for fault in start_faults(layout)]:
        raise BadLayout(" ".join(causes))
    return layout


def _solve(layout: str, budget: Budget) -> Json:
    outcome = solve(Position(from_text(layout), rainbows=0), budget)
    if outcome.verdict == "solved":
        return {"solved": True, "moves": outcome.moves}
    return {"solved": False, "reason": outcome.verdict}
