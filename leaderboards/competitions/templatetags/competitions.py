from pathlib import PurePosixPath

from django import template

from games.models import Round
from leaderboards.competitions.dailies import has_a_place_to_lose

register = template.Library()


@register.filter
def competition_key(round: Round) -> str:
    """Not by way of its attempt, which a removed entrant's round no longer has."""
    return PurePosixPath(round.origin_url).name


register.filter(has_a_place_to_lose)
