"""Asking a game's coach, away from the event loop, and counting the hint for good."""

import asyncio
import os
from functools import lru_cache
from weakref import WeakValueDictionary

from django.db.models import Case, F, PositiveBigIntegerField, When
from django.db.models.functions import Greatest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.engine.advice import Advice, Question
from games.engine.pool import Pool
from games.engine.rules import Json
from games.live.live_round import LiveRound
from games.live.sockets import Socket
from games.live.threads import BACKGROUND
from games.models import Round
from games.rounds import limits, log
from games.rounds.entry import Entry
from plumbing.refusal import Refusal

_WORKERS = max(1, min(4, (os.cpu_count() or 1) - 1))
_pool = Pool(_WORKERS, backlog=2 * _WORKERS)
_places = asyncio.Semaphore(2 * _WORKERS)
"""One job at each worker and one waiting. The rest queue here, first come first served."""
_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
"""A player holds one place in that queue, however many rounds they have open."""
_thinking_for: set[int] = set()


@lru_cache(maxsize=10_000)
def _allowance(player_id: int) -> limits.Allowance:
    """Kept by player, so that reconnecting does not refill it."""
    return limits.hints()


async def give_hint(round: LiveRound, socket: Socket, version: int, nudge: bool) -> Json:
    """The `hint` frame for the position of `version`. A nudge has no move. Raises Refusal."""
    head, game, coach = round.head, round.referee.game, round.referee.rules_to_play().coach
    if not round.hints_allowed:
        raise Refusal("illegal", _("Hints are off in this round."))
    if version != head.version:
        raise Refusal("stale", _("The round has moved on. Ask again."))
    if head.over:
        raise Refusal("illegal", _("The round is over."))
    if round.id in _thinking_for or not _allowance(round.player_id).take():
        raise Refusal("too_fast", _("One hint at a time, please."))

    def insist_that_it_is_wanted() -> None:
        """Stops if nobody is waiting any more, so that the hint costs no medal or search."""
        if round.head is not head or socket not in round.sockets:
            raise Refusal("stale", _("The round has moved on. Ask again."))

    _thinking_for.add(round.id)
    try:
        async with _turns.setdefault(round.player_id, asyncio.Lock()), _places:
            insist_that_it_is_wanted()
            question = await BACKGROUND.run(_question, head)
            advice = await asyncio.wrap_future(_pool.submit(coach, question))
    finally:
        _thinking_for.discard(round.id)
    insist_that_it_is_wanted()

    round.hints = await BACKGROUND.run(_count, head, advice, round.top_score)
    told = {"verdict": advice.verdict, "message": game.say(*advice.says), "move": advice.move}
    if nudge and advice.move:
        idea = game.say(*advice.idea) or _("There is a good move here.")
        told = {"verdict": "idea", "message": idea, "move": None}
    rest = {"marks": advice.marks, "undos": advice.undos, "hints": round.hints}
    return {"type": "hint", "version": version, **told, **rest}


def _question(head: Entry) -> Question:
    round = Round.objects.select_related("revision", "saved_start").filter(pk=head.round_id).first()
    [opening] = log.read([(head.round_id, 0)])
    if not round or not opening:
        raise Refusal("illegal", gettext_lazy("This round is gone."))
    past, left = log.undo_history(head), round.move_limit and round.move_limit - head.moves
    return Question(head.position, past, round.coach_memo, opening.position, round.solution, left)


def _count(head: Entry, advice: Advice, top_score: int) -> int:
    """Counts one hint per position. It commits before the hint is shown, so no result misses it."""
    round = Round.objects.filter(pk=head.round_id)
    so_far = Greatest("top_score", top_score, output_field=PositiveBigIntegerField())
    round.exclude(hinted_version=head.version).update(
        unhinted_score=Case(When(hints=0, then=so_far), default=F("unhinted_score")),
        hints=F("hints") + 1,
        hinted_version=head.version,
        coach_memo=advice.memo,
    )
    return round.values_list("hints", flat=True).first() or 0
