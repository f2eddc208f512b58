from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from games.engine.catalogue import GAMES
from games.engine.puzzles import bank

MAKERS = {name: game.puzzles for name, game in GAMES.items() if game.puzzles}


class Command(BaseCommand):
    help = "Makes and proves a game's bank of puzzles again, and prints it. It takes minutes."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game", choices=MAKERS, metavar="GAME", help=" or ".join(MAKERS))

    def handle(self, *args: Any, game: str, **options: Any) -> None:
        maker = MAKERS[game]
        for made in bank(maker.make, maker.pieces, maker.bank):
            self.stdout.write(made.line())
