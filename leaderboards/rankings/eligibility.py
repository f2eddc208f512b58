"""Which results are ranked: as a query for the boards, and in words for the player."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.catalogue import GAMES
from games.models import Purpose, Result, Round
from leaderboards.rankings.models import Strike


def is_struck() -> Exists:
    """For a query of results. A strike holds for a whole round, or an undo would get round it."""
    return Exists(Strike.objects.filter(result__round=OuterRef("round")))


def ranked(results: QuerySet[Result]) -> QuerySet[Result]:
    """Guests are left out too, as they cannot agree to be listed."""
    fair_undo = [game.name for game in GAMES.values() if game.undo_is_fair]
    no_levels = [game.name for game in GAMES.values() if game.choices]
    return results.filter(
        Q(undos=0) | Q(round__game__in=fair_undo),
        Q(round__revision__isnull=False) | Q(round__game__in=no_levels),
        ~is_struck(),
        round__purpose=Purpose.PLAY,
        hints=0,
        player__is_active=True,
        player__listing__isnull=False,
    )


def can_be_ranked(round: Round) -> bool:
    """False for test plays and competitions, whatever happens in them."""
    return round.purpose == Purpose.PLAY and bool(round.revision_id or round.kind.choices)


def why_unranked(round: Round, hints: int, undos: int) -> str:
    """Empty if the player has done nothing that unranks the round."""
    if hints:
        return "This round had a hint, so it is not ranked."
    if undos and not round.kind.undo_is_fair:
        return "This round had an undo, so it is not ranked."
    return ""
