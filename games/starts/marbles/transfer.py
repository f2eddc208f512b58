"""Levels as JSON, for moving them between sites."""

import json
from typing import NamedTuple

from django.core.exceptions import ValidationError

from games.models import Level
from games.rules.engine import Json
from games.starts.marbles.proof import Proof, prove
from games.starts.marbles.publishing import GAME, Release, levels, publish_all
from games.starts.marbles.reader import BadLayout, read_layout
from games.starts.marbles.shipped import shipped_measures

LIMIT = 4 * 1024 * 1024
"""In bytes."""


class BadImport(ValueError):
    """The message names the entry and the cause. Nothing was changed."""


class _Entry(NamedTuple):
    title: str
    proof: Proof


def export_levels() -> list[Json]:
    return [
        {
            "number": level.number,
            "title": level.title,
            "layout": level.current.layout,
            "solution": level.current.solution,
        }
        for level in levels().published()
        if level.current
    ]


def import_levels(data: bytes) -> int:
    """Publish every entry under its number, or none. Returns how many levels changed."""
    entries, measures = _read_entries(data), shipped_measures()
    on_offer = set(levels().published().values_list("number", "title", "current__layout"))
    releases = [
        Release(number, title, retired=False, proof=proof, measures=measures.get(proof.layout))
        for number, (title, proof) in sorted(entries.items())
        if (number, title, proof.layout) not in on_offer
    ]
    publish_all(releases)
    return len(releases)


def _read_entries(data: bytes) -> dict[int, _Entry]:
    if len(data) > LIMIT:
        raise BadImport("The file is larger than 4 MiB.")
    try:
        items = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise BadImport(f"The file cannot be read as JSON: {error}") from None
    if not isinstance(items, list):
        raise BadImport("The file must hold a JSON list of levels.")
    entries: dict[int, _Entry] = {}
    for place, item in enumerate(items, 1):
        try:
            number, entry = _read_entry(item)
            if number in entries:
                raise BadImport(f"Level {number} is in the file twice.")
        except (BadImport, BadLayout) as error:
            raise BadImport(f"Entry {place}: {error}") from None
        entries[number] = entry
    return entries


def _read_entry(item: object) -> tuple[int, _Entry]:
    if not isinstance(item, dict):
        raise BadImport("A level must be a JSON object.")
    if type(item.get("number")) is not int:
        raise BadImport('"number" must be a whole number.')
    for key in ("title", "layout"):
        if not isinstance(item.get(key), str):
            raise BadImport(f'"{key}" must be a string.')
    level = Level(game_name=GAME, number=item["number"], title=item["title"].strip())
    try:
        level.clean_fields(exclude=["current", "shipped_as"])
    except ValidationError as error:
        causes = (f'"{key}": {messages[0]}' for key, messages in error.message_dict.items())
        raise BadImport(" ".join(causes)) from None

    if (solution := item.get("solution")) is None:
        return level.number, _Entry(level.title, prove(item["layout"]))
    if not isinstance(solution, list) or not all(isinstance(move, str) for move in solution):
        raise BadImport('"solution" must be a list of moves.')
    return level.number, _Entry(level.title, Proof(read_layout(item["layout"]), solution))
