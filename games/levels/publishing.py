"""Every write to a level. A layout reaches players only through `publish`, which takes a Proof."""

from typing import NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet

from games import organisers
from games.levels.proof import Proof
from games.levels.reader import BadLayout
from games.models import Level, Revision

SECRET = "A competition has this layout, so it cannot be published until that has ended."


class Measures(NamedTuple):
    preparation: int
    effort: float


def save_draft(level: Level, layout: str) -> None:
    """Save the level's own fields, and keep the layout for later if it is not the published one."""
    level.draft = "" if level.current and level.current.layout == layout else layout
    level.edition += 1
    level.save()


def is_secret(layout: str) -> bool:
    return organisers.is_secret(layout) and not Revision.objects.filter(layout=layout).exists()


@transaction.atomic
def publish(level: Level, proof: Proof, measures: Measures | None = None) -> Revision:
    """Give new rounds this layout. A draft of another layout is kept.

    A layout that the level has had before gets its old revision back, so that the results which
    players reached on it count as current again. Raises BadLayout.
    """
    if is_secret(proof.layout):
        raise BadLayout(SECRET)
    draft = level.draft
    if level.pk is None:
        level.save()
    level.current, _ = level.revisions.get_or_create(
        layout=proof.layout,
        defaults={"solution": list(proof.solution), **(measures._asdict() if measures else {})},
    )
    save_draft(level, draft)
    return level.current


def record_measures(layout: str, measures: Measures) -> None:
    """Complete the revisions that were published before their layout had been measured."""
    Revision.objects.filter(layout=layout, effort=None).update(**measures._asdict())


def retire(levels: QuerySet[Level]) -> int:
    return levels.filter(retired=False).update(retired=True, edition=F("edition") + 1)
