"""The next puzzle of a run, on the socket of the last one. That saves a request and a handshake."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from games.live.threads import BACKGROUND
from games.models import Round, Run
from games.progress.runs import solved_in
from games.starts.runs import go_on
from plumbing.refusal import Refusal


class Next(NamedTuple):
    round: Round
    solved: int


async def next_after(round_id: int) -> Next:
    """Asked twice, or from two devices, it gives the same round. Raises Refusal."""
    if not (found := await BACKGROUND.run(_next_after, round_id)):
        raise no_next_puzzle()
    return found


def no_next_puzzle() -> Refusal:
    return Refusal("illegal", _("No puzzle follows this one just now."))


def _next_after(round_id: int) -> Next | None:
    run = Run.objects.select_related("player").filter(rounds=round_id).first()
    if run and isinstance(round := go_on(run), Round) and round.pk != round_id:
        return Next(round, solved_in(run))
    return None
