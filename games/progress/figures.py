"""How levels and boards fare with players. Counted from rounds and results, without any log."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median

from django.db.models import Count, Exists, OuterRef

from games.models import Purpose, Result, Revision, Round


@dataclass
class Figures:
    plays: int = 0
    clears: Counter[int] = field(default_factory=Counter)
    """How many rounds were first cleared in each number of moves."""

    def __add__(self, other: "Figures") -> "Figures":
        return Figures(self.plays + other.plays, self.clears + other.clears)

    @property
    def cleared(self) -> int:
        return self.clears.total()

    @property
    def clear_rate(self) -> str | None:
        return f"{self.cleared / self.plays:.0%}" if self.plays else None

    @property
    def median_moves(self) -> str | None:
        return f"{median(self.clears.elements()):g}" if self.clears else None


def figures_by_revision(revisions: Sequence[Revision]) -> dict[int, Figures]:
    return _figures_by("revision", [revision.pk for revision in revisions])


def figures_by_saved_start(start_ids: Sequence[int]) -> dict[int, Figures]:
    return _figures_by("saved_start", start_ids)


def _figures_by(source: str, ids: Sequence[int]) -> dict[int, Figures]:
    figures = {key: Figures() for key in ids}
    rounds = Round.objects.begun().filter(**{f"{source}__in": ids}, purpose=Purpose.PLAY)
    for key, plays in rounds.values_list(source).annotate(Count("pk")):
        figures[key].plays = plays

    clears = Result.objects.filter(medals__gt=0)
    earlier = clears.filter(round=OuterRef("round"), version__lt=OuterRef("version"))
    firsts = clears.filter(~Exists(earlier), round__in=rounds)
    for key, moves, count in firsts.values_list(f"round__{source}", "moves").annotate(Count("pk")):
        figures[key].clears[moves] = count
    return figures


def figures_by_level(level_ids: Sequence[int]) -> defaultdict[int, Figures]:
    revisions = list(Revision.objects.filter(level__in=level_ids).only("level"))
    by_revision, by_level = figures_by_revision(revisions), defaultdict[int, Figures](Figures)
    for revision in revisions:
        by_level[revision.level_id] += by_revision[revision.pk]
    return by_level
