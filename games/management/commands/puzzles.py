from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from games.blocks.solver import puzzles as blocks
from games.engine.puzzles import bank
from games.marbles.solver import puzzles as marbles

MAKERS = {"marbles": marbles, "blocks": blocks}


class Command(BaseCommand):
    help = "Makes and proves a game's bank of puzzles again, and prints it. It takes minutes."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", choices=MAKERS, metavar="GAME", help=" or ".join(MAKERS))

    def handle(self, *args: Any, game: str, **options: Any) -> None:
        maker = MAKERS[game]
        for made in bank(maker.make, maker.pieces, maker.BANK):
            self.stdout.write(made.line())
