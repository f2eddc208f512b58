"""A game's `lesson.py` has the STEPS of its introduction, and may list more lessons as SEQUELS."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module

from games.engine.game import Game
from games.engine.rules import Json
from games.lessons.steps import Lesson, Step


@cache
def lessons_of(game: Game) -> dict[str, Lesson]:
    """By topic, with the introduction first."""
    if not game.has_lesson:
        return {}
    module = import_module(f"{game.package}.lesson")
    return {
        lesson.topic: lesson._replace(steps=_written_out(game, lesson.steps))
        for lesson in (Lesson(module.STEPS), *getattr(module, "SEQUELS", ()))
    }


def due(game: Game, position: object, preferences: Mapping[str, object]) -> Lesson | None:
    unseen = (each for each in lessons_of(game).values() if not preferences.get(each.preference))
    return next((lesson for lesson in unseen if lesson.is_due(position)), None)


def _written_out(game: Game, given: Sequence[Step]) -> list[Step]:
    steps = []
    position: Json = {}
    for step in given:
        position = position | {
            key: "/".join(value.split()) if isinstance(value, str) else value
            for key, value in step.position.items()
        }
        steps.append(replace(step, position=position, game_name=game.name))
    return steps
