from typing import Any

from django.core.management.base import BaseCommand, CommandError

from leaderboards.rankings.audit import audit


class Command(BaseCommand):
    help = "Replay every result from its moves, and report any that disagree. It changes nothing."

    def handle(self, *args: Any, **options: Any) -> None:
        replayed = wrong = 0
        for result, fault in audit():
            replayed += 1
            if fault:
                wrong += 1
                where = f"round {result.round_id}, {result.player}"
                self.stdout.write(f"Result {result.pk} ({where}): {fault}")
        summary = f"Results replayed: {replayed}. Disagreeing with their moves: {wrong}."
        if wrong:
            raise CommandError(summary)
        self.stdout.write(summary)
