"""Rating first tries at puzzles. It happens when a result or the next puzzle is asked for."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery

from accounts.models import Player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.models import Purpose, PuzzleRating, RatedTry, Result, Round, SavedStart
from games.progress import scale
from games.progress.scale import Rating

MOST_AT_ONCE = 50


def current(player: Player | None, game: Game) -> PuzzleRating:
    """The saved rating, plus the tries that have ended since. It stores nothing."""
    if not player:
        return _unrated(game)
    rating = player.puzzle_ratings.filter(game_name=game.name).first() or _unrated(game)
    for round in filter(_has_ended, _waiting(player, game)):
        if round.saved_start and (rated := _as_a_try(round, round.saved_start)):
            _take_in(rating, rated)
    return rating


@transaction.atomic
def settle(player: Player, game: Game, ended_only: bool = False) -> PuzzleRating:
    """Rates the waiting tries and saves them.

    An abandoned try counts as failed, unless `ended_only`.
    """
    locked, first = PuzzleRating.objects.select_for_update(), scale.NEWCOMER._asdict()
    rating, _ = locked.get_or_create(player=player, game_name=game.name, defaults=first)
    if rounds := [round for round in _waiting(player, game) if _has_ended(round) or not ended_only]:
        # Locked, so that two players' tries both count, and in order, so that they cannot deadlock.
        tried = SavedStart.objects.filter(pk__in=[round.saved_start_id for round in rounds])
        puzzles = {each.pk: each for each in tried.select_for_update(no_key=True).order_by("pk")}
        for round in rounds:
            if rated := _as_a_try(round, puzzle := puzzles[round.saved_start_id or 0]):
                puzzle.mu, puzzle.sigma = _take_in(rating, rated)
                puzzle.save(update_fields=Rating._fields)
                rated.save(force_insert=True)
        rating.save()
        Round.objects.filter(pk__in=[round.pk for round in rounds]).update(awaits_rating=False)
    return rating


def try_of(round: Round) -> RatedTry | None:
    """How a finished round was rated, if it was."""
    if round.awaits_rating:
        settle(round.player, round.game, ended_only=True)
    return RatedTry.objects.filter(round=round).first()


def recent(player: Player, game: Game, most: int) -> list[int]:
    """The rating before the latest tries and after each, oldest first."""
    tries = RatedTry.objects.filter(round__player=player, round__game_name=game.name, number__gt=0)
    rows = list(tries.order_by("-number").values_list("mu", "change")[:most])[::-1]
    return [round(rows[0][0]) - rows[0][1], *(round(mu) for mu, _ in rows)] if rows else []


def hand_over(guest: Player, account: Player) -> None:
    """The guest's tries count after the account's. Of two at one puzzle, the account's counts."""
    guests, accounts = (each.rounds.filter(purpose=Purpose.PUZZLE) for each in (guest, account))
    second_tries = guests.filter(saved_start__in=accounts.begun().values("saved_start"))
    second_tries.update(awaits_rating=False)
    RatedTry.objects.filter(round__in=second_tries).delete()
    only_opened = accounts.exclude(pk__in=accounts.begun())
    only_opened.filter(saved_start__in=guests.begun().values("saved_start")).update(
        awaits_rating=False
    )

    for brought in guest.puzzle_ratings.filter(game_name__in=GAMES, tried__gt=0):
        rating = settle(account, GAMES[brought.game_name], ended_only=True)
        if not rating.tried and not second_tries.filter(game_name=brought.game_name).exists():
            rating.delete()
            guest.puzzle_ratings.filter(pk=brought.pk).update(player=account)
            continue
        tries = RatedTry.objects.filter(round__player=guest, round__game_name=brought.game_name)
        for rated in tries.order_by("pk"):
            _take_in(rating, rated)
            rated.save()
        rating.save()


def _unrated(game: Game) -> PuzzleRating:
    return PuzzleRating(game_name=game.name, **scale.NEWCOMER._asdict())


def _waiting(player: Player, game: Game) -> QuerySet[Round]:
    first = Result.objects.filter(round=OuterRef("pk")).order_by("version")
    rounds = Round.objects.begun().filter(player=player, game_name=game.name, awaits_rating=True)
    ending = {
        f"first_{key}": Subquery(first.values(key)[:1]) for key in ("medals", "undos", "hints")
    }
    earlier = Round.objects.filter(
        player=player, saved_start=OuterRef("saved_start"), pk__lt=OuterRef("pk")
    )
    rounds = rounds.annotate(hinted_earlier=Exists(earlier.filter(hints__gt=0)))
    return rounds.annotate(**ending).select_related("saved_start").order_by("pk")[:MOST_AT_ONCE]


def _has_ended(round: Round) -> bool:
    return vars(round)["first_medals"] is not None


def _as_a_try(round: Round, puzzle: SavedStart) -> RatedTry | None:
    """Unsaved. None after a hint on this puzzle, which counts as nothing."""
    ending = vars(round)
    if ending["hinted_earlier"] or (ending["first_hints"] if _has_ended(round) else round.hints):
        return None
    assert puzzle.mu is not None
    assert puzzle.sigma
    solved = bool(ending["first_medals"] and not ending["first_undos"])
    return RatedTry(round=round, solved=solved, puzzle_mu=puzzle.mu, puzzle_sigma=puzzle.sigma)


def _take_in(rating: PuzzleRating, rated: RatedTry) -> Rating:
    """Changes the player's rating, notes that on the try, and returns the puzzle's."""
    sides = Rating(rating.mu, rating.sigma), Rating(rated.puzzle_mu, rated.puzzle_sigma)
    (rating.mu, rating.sigma), puzzle = scale.after_a_try(*sides, rated.solved)
    rating.tried += 1
    rating.solved += rated.solved
    rated.number, rated.mu = rating.tried, rating.mu
    rated.change = round(rating.mu) - round(sides[0].mu)
    return puzzle
