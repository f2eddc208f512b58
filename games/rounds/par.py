"""Beating par: a shorter clear without aids becomes the best known line of its start."""

from typing import Any

from django.db import transaction

from games.engine.par import played
from games.models import Result, Revision, Round
from games.rounds import log


@transaction.atomic
def claim(round_id: int, version: int) -> Round | None:
    """Stores the line of that finish if it beats par, and then returns the round."""
    result = Result.objects.filter(round=round_id, version=version, medals__gt=0).first()
    if not result or not (round := result.round).par or not round.rules:
        return None
    source = round.revision or round.saved_start
    assert source
    if isinstance(source, Revision) and round.rules_version != round.game.engine.version:
        return None
    locked: Any = type(source).objects.select_for_update(no_key=True)
    source.refresh_from_db(from_queryset=locked)
    if result.moves >= (before := len(source.solution)):
        return None
    line = log.moves_to(round_id, version)
    setup = source.layout if isinstance(source, Revision) else source.setup
    if played(round.rules.engine, setup, round.seed, line).spent:
        return None
    source.solution, result.beaten_par = list(line), before
    source.save(update_fields=["solution"])
    result.save(update_fields=["beaten_par"])
    return round
