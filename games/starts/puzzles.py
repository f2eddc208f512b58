"""The next puzzle for a player: one that suits them, and that they have not seen."""

import random
import secrets
from collections.abc import Iterable, Mapping
from functools import cache
from heapq import nsmallest
from importlib.resources import files

from django.utils.translation import gettext as _

from accounts.models import Player
from games.engine.game import Game, Puzzles
from games.engine.puzzles import Made
from games.engine.rules import Message
from games.engine.workers import for_players
from games.models import Kind, Purpose, SavedStart
from games.progress import ratings, scale
from games.progress.scale import Rating
from games.starts import saved
from games.starts.base import Deal, NoSuchStart, whole_number

NEAREST = 12
"""One of so many is drawn, so that neighbours do not all get the same."""
TRIES_AT_A_NEW_ONE = 20


@cache
def bank_of(game: Game) -> dict[str, Made]:
    """By code."""
    lines = files(game.package).joinpath("puzzles.txt").read_text().splitlines()
    return {_code_of(game, made): made for made in map(Made.from_line, lines)}


def _code_of(game: Game, made: Made) -> str:
    assert game.puzzles
    return saved.code_for(game, made.position, game.puzzles.rules_version)


@cache
def _first_guesses(game: Game) -> dict[str, float]:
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
    tried = SavedStart.objects.filter(game_name=game.name, kind=Kind.PUZZLE)
    own = player.rounds.filter(game_name=game.name, purpose=Purpose.PUZZLE) if player else None
    seen = set() if own is None else set(own.values_list("saved_start__code", flat=True))
    bank = bank_of(game)
    unseen = [code for code in bank if code not in seen and len(bank[code].solution) in targets]
    if not unseen:
        return _made_to_order(game, puzzles, random.choice(targets), seen)
    mus = _first_guesses(game) | {code: mu or 0 for code, mu in tried.values_list("code", "mu")}
    return _start(game, bank[pick(unseen, mus, Rating(rating.mu, rating.sigma), random.Random())])


def _made_to_order(game: Game, puzzles: Puzzles, target: int, seen: set[str]) -> SavedStart:
    for _try in range(TRIES_AT_A_NEW_ONE):
        start = _start(game, for_players.run(puzzles.make, target, secrets.token_hex()))
        if start.code not in seen:
            break
    return start


def _start(game: Game, made: Made) -> SavedStart:
    assert game.puzzles
    target, code = len(made.solution), _code_of(game, made)
    title = Message("puzzle", {"count": target})
    start = saved.unsaved(game, Kind.PUZZLE, code, title, Deal("", made.solution, target))
    start.position, (start.mu, start.sigma) = made.position, _first_guess(made)
    start.rules_version = game.puzzles.rules_version
    return start
