from django import template

from games.models import Round
from games.rounds import log
from leaderboards.rankings.eligibility import can_be_ranked, why_unranked

register = template.Library()


@register.filter
def still_ranked(round: Round) -> bool:
    """Whether the round has a ranking to lose."""
    return can_be_ranked(round) and not why_unranked(round, round.hints, log.head(round).undos)
