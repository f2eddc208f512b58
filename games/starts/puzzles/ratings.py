"""Rating first tries at puzzles. It happens when the next is asked for, off a move's path."""

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery

from accounts.models import Player
from games.game import Game
from games.models import Purpose, PuzzleRating, Result, Round, SavedStart
from games.starts.puzzles import scale
from games.starts.puzzles.scale import Rating

MOST_AT_ONCE = 50


def current(player: Player | None, game: Game) -> PuzzleRating:
    """With the tries that have ended since it was saved. It stores nothing."""
    if not player:
        return _unrated(game)
    rating = player.puzzle_ratings.filter(game_name=game.name).first() or _unrated(game)
    _take_in(rating, [round for round in _waiting(player, game) if _has_ended(round)])
    return rating


@transaction.atomic
def settle(player: Player, game: Game) -> PuzzleRating:
    """A try that was begun and left counts as not solved."""
    locked, first = PuzzleRating.objects.select_for_update(), scale.NEWCOMER._asdict()
    rating, _ = locked.get_or_create(player=player, game_name=game.name, defaults=first)
    if rounds := list(_waiting(player, game)):
        # In order, so that two players never wait for each other's.
        for puzzle in sorted(_take_in(rating, rounds), key=lambda puzzle: puzzle.pk):
            puzzle.save(update_fields=Rating._fields)
        rating.save()
        Round.objects.filter(pk__in=[round.pk for round in rounds]).update(awaits_rating=False)
    return rating


def hand_over(guest: Player, account: Player) -> None:
    """An account's own rating stands, and so do its first tries."""
    tried = Round.objects.begun().filter(player=account, purpose=Purpose.PUZZLE)
    guest.rounds.filter(saved_start__in=tried.values("saved_start")).update(awaits_rating=False)
    own = account.puzzle_ratings
    own.filter(tried=0).delete()
    guest.puzzle_ratings.exclude(game_name__in=[each.game_name for each in own.all()]).update(
        player=account
    )


def _unrated(game: Game) -> PuzzleRating:
    return PuzzleRating(game_name=game.name, **scale.NEWCOMER._asdict())


def _waiting(player: Player, game: Game) -> QuerySet[Round]:
    first = Result.objects.filter(round=OuterRef("pk")).order_by("version")
    rounds = Round.objects.begun().filter(player=player, game_name=game.name, awaits_rating=True)
    ending = {
        f"first_{key}": Subquery(first.values(key)[:1]) for key in ("medals", "undos", "hints")
    }
    return rounds.annotate(**ending).select_related("saved_start").order_by("pk")[:MOST_AT_ONCE]


def _has_ended(round: Round) -> bool:
    return vars(round)["first_medals"] is not None


def _take_in(rating: PuzzleRating, rounds: list[Round]) -> list[SavedStart]:
    """Changes the rating, and gives the puzzles whose ratings have changed too."""
    rated = []
    for round in rounds:
        ending, puzzle = vars(round), round.saved_start
        if ending["first_hints"] if _has_ended(round) else round.hints:
            continue
        assert puzzle
        assert puzzle.mu is not None
        assert puzzle.sigma
        solved = bool(ending["first_medals"] and not ending["first_undos"])
        sides = Rating(rating.mu, rating.sigma), Rating(puzzle.mu, puzzle.sigma)
        (rating.mu, rating.sigma), (puzzle.mu, puzzle.sigma) = scale.after_a_try(*sides, solved)
        rating.tried += 1
        rating.solved += solved
        rated.append(puzzle)
    return rated
