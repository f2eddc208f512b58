"""The levels that come with the game. `threefall levels generate` makes shipped.json."""

import json
from contextlib import suppress
from importlib.resources import files
from itertools import count
from typing import NamedTuple

from django.db import IntegrityError, transaction
from django.utils import translation

from games.engine.rules import Json
from games.marbles.levels.first_steps import STEPS, TIPS
from games.marbles.levels.proof import Proof
from games.marbles.levels.publishing import (
    GAME,
    Release,
    levels,
    packs,
    publish,
    publish_all,
    record_measures,
)
from games.marbles.solver.difficulty import Measures
from games.models import Level, Pack, Revision
from games.models.levels import HIGHEST_NUMBER, STEPS_APART
from games.titles import BEGINNERS_PACK

# Layouts that a release has shipped, and that a later one replaced.
_SUPERSEDED = {
    1: "PPYYRRB/GRPBBGY/YBGGRBP/YYB.GYP/BRPRYPB/RGYYBGP/PRGRPGG",
    2: "BPRBPBP/YGRBYGP/BRYRGRB/YBG.GBY/BRRPYPP/RGRYPGY/GPBPBRG",
    3: "RGBBYRR/PYBPRYG/RGGYBRG/YYG.PGB/PPBBPBY/BRBPRRB/GGPBRYP",
    4: "BGYYRYG/PRBRGPR/PPGRYYB/BRP.YPG/YBBPPRR/YPGYBRR/BBYGPGG",
    8: "PYRBYPB/BYBPRGR/PRPYRPB/RBG.YGG/GBPBPRR/RYRGYGB/PYGBBYR",
    9: "RYBYPGG/PRGBYRR/RYPRGPB/GGB.GBY/PRPYRPG/YBGYBRB/BYPGPYG",
    10: "YPBYYBB/GGRRPGP/BYBYBYR/RPG.PRG/GRBRBYR/GYPGPGB/RBYRBYP",
}


class Adoption(NamedTuple):
    changed: list[Level]
    kept: list[Level]
    """Those with an admin's own layout."""


def shipped_levels() -> list[Json]:
    entries: list[Json] = json.loads(files(__package__).joinpath("shipped.json").read_bytes())
    return entries


def shipped_measures() -> dict[str, Measures]:
    return {
        entry["layout"]: Measures._make(entry[key] for key in Measures._fields)
        for entry in shipped_levels()
    }


def load_missing_levels() -> int:
    """Add the shipped levels that this site has never had, and return how many.

    A level that was edited, renumbered or retired is left as it is, and so is an admin's own
    level that already has a shipped level's number.
    """
    present = set(levels().values_list("shipped_as", flat=True))
    measures, added = shipped_measures(), 0
    for entry in shipped_levels():
        if (number := entry["number"]) in present:
            continue
        if levels().filter(number=number, shipped_as=None).update(shipped_as=number):
            continue
        level = Level(game_name=GAME, number=number, title=entry["title"], shipped_as=number)
        try:
            with transaction.atomic():
                publish(level, Proof(entry["layout"], entry["solution"]), measures[entry["layout"]])
        except IntegrityError:  # Another process was first, or another shipped level moved here.
            continue
        added += 1
    return added


def load_first_steps() -> None:
    """Once for each site. If it has imported them from another site, those become its own."""
    if levels().filter(shipped_as__gt=STEPS_APART).exists():
        return
    imported = packs().filter(name__startswith=BEGINNERS_PACK, levels__current__layout__in=TIPS)
    # The error means that another process was first.
    with suppress(IntegrityError), transaction.atomic():
        if pack := imported.first() or _publish_steps():
            _mark_as_shipped(pack)


def _publish_steps() -> Pack | None:
    """Under numbers and a name that the site does not use. None if no hundred is free."""
    used = {number // STEPS_APART for number in levels().values_list("number", flat=True)}
    # From the top, as a site's own levels and its imports count up from 11.
    hundreds = (*range(90, 0, -1), *range(91, 100))
    if not (base := next((each * STEPS_APART for each in hundreds if each not in used), 0)):
        return None
    names = (f"{BEGINNERS_PACK} {'' if n == 1 else n}".strip() for n in count(1))
    name = next(name for name in names if not packs().filter(name=name).exists())
    # Last, as the next pack takes the home page where a site has retired the first.
    order = min(max(packs().values_list("order", flat=True), default=0) + 1, HIGHEST_NUMBER)
    pack = Pack.objects.create(game_name=GAME, name=name, order=order)
    with translation.override(None):  # Titles are stored in English.
        releases = [
            Release(base + n, pack, str(title), False, Proof(layout, solution.split()), None)
            for n, (title, _tip, layout, solution, _is_shortest) in enumerate(STEPS, 1)
        ]
    publish_all(releases)
    return pack


def _mark_as_shipped(pack: Pack) -> None:
    packs().filter(pk=pack.pk).update(is_for_beginners=True)
    by_layout = dict(pack.levels.values_list("current__layout", "pk"))
    for number, step in enumerate(STEPS, STEPS_APART + 1):
        pack.levels.filter(pk=by_layout.get(step.layout, 0)).update(shipped_as=number)
    for step in (step for step in STEPS if step.is_shortest):
        known = Revision.objects.filter(level__pack=pack, layout=step.layout)
        known.update(is_shortest=True, solution=step.solution.split())


def install() -> None:
    load_missing_levels()
    load_first_steps()


@transaction.atomic
def adopt_shipped_layouts(even_if_edited: bool = False) -> Adoption:
    """Give the shipped levels today's layouts. Numbers, titles, drafts and retirements stay."""
    load_missing_levels()
    measures, adoption = shipped_measures(), Adoption([], [])
    entries = {entry["number"]: entry for entry in shipped_levels()}
    for level in levels().filter(shipped_as__in=entries).select_for_update():
        entry = entries[level.shipped_as]
        layout, published = entry["layout"], level.current and level.current.layout
        if published == layout:
            record_measures(layout, measures[layout])
        elif even_if_edited or (published and published == _SUPERSEDED.get(entry["number"])):
            publish(level, Proof(layout, entry["solution"]), measures[layout])
            adoption.changed.append(level)
        else:
            adoption.kept.append(level)
    return adoption
