"""Puzzles. A player gets one that suits their rating, and that they have not seen."""

import random
import secrets
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from heapq import nsmallest
from importlib.resources import files

from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import Player
from games.engine.game import Game, Puzzles
from games.engine.puzzles import Made
from games.engine.rules import Message
from games.engine.workers import for_players
from games.models import Purpose, Round, SavedStart
from games.progress import ratings, runs, scale
from games.progress.scale import Rating
from games.starts import saved
from games.starts.base import Deal, NoSuchStart, Start, whole_number
from games.starts.kind import Kind, Link, Offer, Onward, Visitor

NEAREST = 12
"""A puzzle is drawn from this many that suit best, so that classmates get different ones."""
TRIES_AT_A_NEW_ONE = 20


class Puzzle(Kind):
    name = "puzzle"

    def fields(self, game: Game) -> Sequence[str]:
        return ["puzzle"]

    def read(self, game: Game, form: Mapping[str, str], visitor: Visitor) -> Start:
        return Start.from_saved(next_for(visitor.player, game, form["puzzle"]))

    def link(self, code: str, visitor: Visitor) -> Link:
        return super().link(code, visitor)._replace(extras={"label": _("Puzzle")})

    def terms(self, start: Start) -> str:
        return _("Any line of that many moves wins, and none is shorter.")

    def prepare(self, round: Round) -> None:
        """A first try is rated, outside a run. A round with no move and no hint is not a try."""
        round.purpose = Purpose.PUZZLE
        if round.run_id:
            return
        earlier = Round.objects.filter(player=round.player, saved_start=round.saved_start)
        round.awaits_rating = not (earlier.begun() | earlier.filter(hints__gt=0)).exists()
        if round.awaits_rating:
            earlier.update(awaits_rating=False)

    def standing(self, round: Round) -> Mapping[str, object]:
        return {"rated": ratings.try_of(round)}

    def after(self, round: Round, won: bool) -> Onward:
        if round.run and not runs.is_over(round.run):
            url = reverse("run_next", args=[round.run_id])
            return Onward(offer=Offer(round.game, "puzzle", "next", _("Next puzzle"), url))
        return Onward(offer=Offer(round.game, "puzzle", "next", _("Next puzzle")))


KIND = Puzzle()


@cache
def bank_of(game: Game) -> dict[str, Made]:
    """By code."""
    lines = files(game.package).joinpath("puzzles.txt").read_text().splitlines()
    return {_code_of(game, made): made for made in map(Made.from_line, lines)}


def _code_of(game: Game, made: Made) -> str:
    assert game.puzzles
    return saved.code_for(game, made.position, game.puzzles.rules_version)


@cache
def first_guesses(game: Game) -> dict[str, float]:
    return {code: _first_guess(made).mu for code, made in bank_of(game).items()}


def _first_guess(made: Made) -> Rating:
    return scale.first_guess(len(made.solution), made.hardness)


def pick(
    codes: Iterable[str], mus: Mapping[str, float], player: Rating, chance: random.Random
) -> str:
    wanted = scale.suited_to(player)
    return chance.choice(nsmallest(NEAREST, codes, lambda code: abs(mus[code] - wanted)))


def next_for(player: Player | None, game: Game, asked: str) -> SavedStart:
    """Perhaps unsaved. `asked` is "next" or a number of moves. Raises NoSuchStart or NoAnswer."""
    if not (puzzles := game.puzzles):
        raise NoSuchStart(_("%(game)s has no puzzles.") % {"game": game})
    if asked != "next" and whole_number(asked) not in puzzles.targets:
        ends = {"first": puzzles.targets[0], "last": puzzles.targets[-1]}
        raise NoSuchStart(_("A puzzle takes from %(first)d to %(last)d moves.") % ends)
    targets = puzzles.targets if asked == "next" else [int(asked)]

    rating = ratings.settle(player, game) if player else ratings.current(None, game)
    tried = SavedStart.objects.filter(game_name=game.name, kind=KIND.name)
    own = player.rounds.filter(game_name=game.name, purpose=Purpose.PUZZLE) if player else None
    seen = set() if own is None else set(own.values_list("saved_start__code", flat=True))
    bank = bank_of(game)
    unseen = [code for code in bank if code not in seen and len(bank[code].solution) in targets]
    if not unseen:
        return _made_to_order(game, puzzles, random.choice(targets), seen)
    mus = first_guesses(game) | {code: mu or 0 for code, mu in tried.values_list("code", "mu")}
    return start_from(
        game, bank[pick(unseen, mus, Rating(rating.mu, rating.sigma), random.Random())]
    )


def _made_to_order(game: Game, puzzles: Puzzles, target: int, seen: set[str]) -> SavedStart:
    for _try in range(TRIES_AT_A_NEW_ONE):
        start = start_from(game, for_players.run(puzzles.make, target, secrets.token_hex()))
        if start.code not in seen:
            break
    return start


def start_from(game: Game, made: Made) -> SavedStart:
    assert game.puzzles
    target, code = len(made.solution), _code_of(game, made)
    title = Message("puzzle", {"count": target})
    start = saved.unsaved(game, KIND.name, code, title, Deal("", made.solution, target))
    start.position, (start.mu, start.sigma) = made.position, _first_guess(made)
    start.rules_version = game.puzzles.rules_version
    return start
