"""Which results are ranked. The tables and the player's reasons share the conditions."""

from typing import Any

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, When
from django.utils.translation import gettext_lazy as _

from games.engine.catalogue import GAMES
from games.models import Move, Purpose, Result, Round
from games.starts.by_game import starts_of
from leaderboards.rankings.models import Strike


def is_struck() -> Exists:
    """For a query of results. A strike holds for a whole round, or an undo would get round it."""
    return Exists(Strike.objects.filter(result__round=OuterRef("round")))


def _obstacles() -> list[tuple[Any, Any]]:
    """Each a condition on a result, and the reason that the player is given."""
    return [*_lasting_obstacles(), (Q(moves=0), _("A round without a move is not ranked."))]


def _lasting_obstacles() -> list[tuple[Any, Any]]:
    """Those that playing on cannot remove."""
    unfair_undo = [game.name for game in GAMES.values() if not game.undo_is_fair]
    return [
        (~Q(round__purpose=Purpose.PLAY) | Q(round__start_key=0), ""),
        (is_struck(), _("Staff have struck this round from the rankings.")),
        (Q(hints__gt=0), _("This round had a hint, so it is not ranked.")),
        (
            Q(undos__gt=0, round__game_name__in=unfair_undo),
            _("This round had an undo, so it is not ranked."),
        ),
    ]


def ranked(results: QuerySet[Result]) -> QuerySet[Result]:
    """Guests are left out too, as they cannot agree to be listed."""
    return results.filter(
        *(~condition for condition, _reason in _obstacles()),
        player__is_active=True,
        player__listing__isnull=False,
    )


def why_unranked(result: Result) -> str | None:
    """None if nothing about the round is in the way. Empty for a kind that is never ranked."""
    found = _first_obstacle(Result.objects.filter(pk=result.pk), _obstacles())
    return None if found is None else str(_obstacles()[found][1])


def has_a_rank_to_lose(round: Round) -> bool:
    """Whether nothing would be in the way of a finish just now."""
    today = starts_of(round.game).picker.with_key(round.start_key)
    if (
        not today
        or today.is_for_beginners
        or today.revision != round.revision
        or round.rules_version != round.game.engine.version
    ):
        return False
    entries = Move.objects.filter(round=round).annotate(hints=F("round__hints"))
    return _first_obstacle(entries.order_by("-version"), _lasting_obstacles()) is None


def _first_obstacle(rows: QuerySet[Any], obstacles: list[tuple[Any, Any]]) -> int | None:
    """Its place among the obstacles, for the first of the rows."""
    whens = (When(condition, then=n) for n, (condition, _reason) in enumerate(obstacles))
    return rows.values_list(Case(*whens), flat=True).first()
