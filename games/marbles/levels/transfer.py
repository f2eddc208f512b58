"""Levels and their packs as JSON, for moving them between sites."""

import json
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Model

from games.engine.rules import Json
from games.marbles.levels.proof import Proof, prove, valid
from games.marbles.levels.publishing import GAME, Release, levels, packs, publish_all
from games.marbles.levels.reader import BadLayout
from games.marbles.levels.shipped import shipped_measures
from games.models import Level, Pack
from games.models.levels import HIGHEST_NUMBER

LIMIT = 4 * 1024 * 1024
"""In bytes."""


class BadImport(ValueError):
    """The message names the entry and the cause. Nothing was changed."""


class _Entry(NamedTuple):
    title: str
    pack: Pack
    proof: Proof


class _Packs:
    """The site's packs by name, with those that a file adds or reorders."""

    def __init__(self) -> None:
        self._first = Pack.first_of(GAME)
        self._named = {pack.name: pack for pack in packs()}
        self._next_order = min(max(p.order for p in self._named.values()) + 1, HIGHEST_NUMBER)
        self.unsaved: dict[str, Pack] = {}

    def of(self, item: Json) -> Pack:
        if (name := item.get("pack")) is None:
            return self._first
        if not isinstance(name, str):
            raise BadImport('"pack" must be a string.')
        name = name.strip()
        pack = self._named.setdefault(name, Pack(game_name=GAME, name=name, order=self._next_order))
        if type(order := item.get("pack_order", pack.order)) is not int or order < 0:
            raise BadImport('"pack_order" must be a whole number.')
        if not pack.pk or order != pack.order:
            pack.order, self.unsaved[name] = order, pack
            _check(pack, {"name": "pack", "order": "pack_order"})
        return pack


def export_levels() -> list[Json]:
    return [
        {
            "number": level.number,
            "title": level.title,
            "layout": level.current.layout,
            "solution": level.current.solution,
            **({} if pack.is_first else {"pack": pack.name, "pack_order": pack.order}),
        }
        for level in levels().published().select_related("pack")
        if level.current and (pack := level.pack)
    ]


def import_levels(data: bytes) -> int:
    """Publish every entry under its number, or none. Returns how many levels changed."""
    entries, measures = _read_entries(data, named := _Packs()), shipped_measures()
    fields = ("number", "title", "current__layout", "pack", "pack__order")
    on_offer = set(levels().published().values_list(*fields))
    releases = [
        Release(number, pack, title, False, proof, measures.get(proof.layout))
        for number, (title, pack, proof) in sorted(entries.items())
        if (number, title, proof.layout, pack.pk, pack.order) not in on_offer
    ]
    publish_all(releases, named.unsaved.values())
    return len(releases)


def _read_entries(data: bytes, named: _Packs) -> dict[int, _Entry]:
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
            number, entry = _read_entry(item, named)
            if number in entries:
                raise BadImport(f"Level {number} is in the file twice.")
        except (BadImport, BadLayout) as error:
            raise BadImport(f"Entry {place}: {error}") from None
        entries[number] = entry
    return entries


def _read_entry(item: object, named: _Packs) -> tuple[int, _Entry]:
    if not isinstance(item, dict):
        raise BadImport("A level must be a JSON object.")
    if type(item.get("number")) is not int:
        raise BadImport('"number" must be a whole number.')
    for key in ("title", "layout"):
        if not isinstance(item.get(key), str):
            raise BadImport(f'"{key}" must be a string.')
    level = Level(game_name=GAME, number=item["number"], title=item["title"].strip())
    _check(level, {"number": "number", "title": "title"})
    pack = named.of(item)
    layout = valid(item["layout"], pack.any_shape)

    if (solution := item.get("solution")) is None:
        return level.number, _Entry(level.title, pack, prove(layout, pack.any_shape))
    if not isinstance(solution, list) or not all(isinstance(move, str) for move in solution):
        raise BadImport('"solution" must be a list of moves.')
    return level.number, _Entry(level.title, pack, Proof(layout, solution))


def _check(row: Model, keys: dict[str, str]) -> None:
    """`keys` has the fields to check, each with its key in the file."""
    try:
        row.clean_fields(exclude={field.name for field in row._meta.fields} - keys.keys())
    except ValidationError as error:
        causes = (f'"{keys[name]}": {said[0]}' for name, said in error.message_dict.items())
        raise BadImport(" ".join(causes)) from None
