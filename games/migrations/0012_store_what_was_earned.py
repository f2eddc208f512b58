from typing import Any

from django.db import migrations
from django.db.models import Exists, F, Min, OuterRef, Subquery
from django.db.models.functions import Coalesce, TruncDate


def store_versions_and_days(apps: Any, editor: Any) -> None:
    """A start has the rules of its first round. Days are judged in the site's present time zone."""
    starts, rounds = (apps.get_model("games", name).objects for name in ("SavedStart", "Round"))
    first = rounds.filter(saved_start=OuterRef("pk")).order_by("pk").values("rules_version")[:1]
    starts.update(rules_version=Coalesce(Subquery(first), 1))
    dailies = rounds.annotate(begun_on=TruncDate("started_at"))
    dailies.filter(begun_on=F("saved_start__day")).update(on_its_day=True)


def store_guests_tries(apps: Any, editor: Any) -> None:
    """So that they count when the guest signs in. The puzzles' ratings are those of today."""
    rounds, moves, results, tries = (
        apps.get_model("games", name) for name in ("Round", "Move", "Result", "RatedTry")
    )
    moved = Exists(moves.objects.filter(round=OuterRef("pk"), version__gt=0))
    begun = rounds.objects.filter(moved, purpose="puzzle", player__is_guest=True)
    firsts = begun.values("player", "saved_start").annotate(first=Min("pk")).values("first")
    rated = rounds.objects.filter(pk__in=firsts, awaits_rating=False, saved_start__mu__isnull=False)
    for round in rated.select_related("saved_start").iterator():
        ending = results.objects.filter(round=round).order_by("version").first()
        if not (ending or round).hints:
            tries.objects.create(
                round=round,
                solved=bool(ending and ending.medals and not ending.undos),
                puzzle_mu=round.saved_start.mu,
                puzzle_sigma=round.saved_start.sigma,
            )


class Migration(migrations.Migration):
    dependencies = [("games", "0011_what_was_earned")]

    operations = [
        migrations.RunPython(store_versions_and_days, migrations.RunPython.noop),
        migrations.RunPython(store_guests_tries, migrations.RunPython.noop),
    ]
