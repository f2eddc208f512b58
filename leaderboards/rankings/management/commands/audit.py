from typing import Any

from django.core.management.base import BaseCommand, CommandError

from games.models import Result
from leaderboards.rankings.audit import audit
from plumbing import progress


class Command(BaseCommand):
    help = "Replay every result from its moves, and report any that disagree. It changes nothing."

    def handle(self, *args: Any, **options: Any) -> None:
        replayed = wrong = 0
        total = Result.objects.count()
        checked = progress.shown(audit(), self.stderr, lambda: f"Results: {replayed} of {total}")
        for findings in checked:
            replayed, wrong = replayed + findings.replayed, wrong + len(findings.faults)
            for fault in findings.faults:
                self.stdout.write(fault)
        summary = f"Results replayed: {replayed}. Disagreeing with their moves: {wrong}."
        if wrong:
            raise CommandError(summary)
        self.stdout.write(summary)
