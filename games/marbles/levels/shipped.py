"""The levels that come with the game. `threefall levels generate` makes shipped.json."""

import json
from importlib.resources import files
from typing import NamedTuple

from django.db import IntegrityError, transaction

from games.engine.rules import Json
from games.marbles.levels.proof import Proof
from games.marbles.levels.publishing import GAME, levels, publish, record_measures
from games.marbles.solver.difficulty import Measures
from games.models import Level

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
