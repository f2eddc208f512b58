"""The levels that come with the game. `threefall levels generate` makes shipped.json."""

import json
from importlib.resources import files

from django.db import IntegrityError, transaction

from games.models import Level
from games.rules.engine import Json
from games.starts.marbles.proof import Proof
from games.starts.marbles.publishing import GAME, Measures, levels, publish


def shipped_levels() -> list[Json]:
    entries: list[Json] = json.loads(files(__package__).joinpath("shipped.json").read_bytes())
    return entries


def shipped_measures() -> dict[str, Measures]:
    return {
        entry["layout"]: Measures(entry["preparation"], entry["effort"])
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
