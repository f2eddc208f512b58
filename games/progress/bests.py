"""How far a player has come: personal bests, medals, and the rounds to carry on with.

Only ordinary play counts towards bests: not a test play, and not a competition.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Max, Min, Q, QuerySet, Subquery

from accounts.models import Player
from games.catalogue import GAMES, Game
from games.models import Level, Purpose, Result, Round
from games.rounds import log, organisers
from games.rounds.entry import Entry, now_ms
from games.rounds.referee import Referee
from games.rules.engine import Json


@dataclass
class Best:
    """Each figure is a record of its own, so they may come from different rounds."""

    revision_id: int | None = None
    """The layout on which all of them were reached."""
    merit: int = -1
    medals: int = 0
    progress: int = 0
    score: int = 0
    fewest_moves: int | None = None
    """Among results with a medal."""


class LevelRecord(NamedTuple):
    level: Level
    best: Best | None

    @property
    def changed(self) -> bool:
        return self.best is not None and self.best.revision_id != self.level.current_id


class Standing(NamedTuple):
    """A round as it is just now."""

    round: Round
    head: Entry
    state: Json


def standing(round: Round, head: Entry | None = None) -> Standing:
    head = head or log.head(round)
    state = Referee.of(round).state(head, round.hints, round.active_ms, now_ms())
    return Standing(round, head, state)


def exact_standing(round: Round) -> Standing:
    """For the round's own page: with the deadline that a race has once everyone has finished."""
    head = log.head(round)
    if round.sealed and head.over:
        round.deadline = organisers.early_deadlines([round.pk]).get(round.pk, round.deadline)
    return standing(round, head)


def last_played(player: Player | None) -> list[Standing]:
    """The latest round of each game that the player has played, latest first."""
    if not player:
        return []
    played = Round.objects.begun().filter(player=player).exclude(purpose=Purpose.TEST)
    played = played.defer("coach_memo").order_by("-played_at")
    rounds = [round for game in GAMES for round in played.filter(game=game)[:1]]
    rounds.sort(key=lambda round: round.played_at, reverse=True)
    return [standing(round, head) for round, head in log.heads(rounds)]


def _results(player_id: int, game: Game, **narrowed: object) -> QuerySet[Result]:
    rounds = {f"round__{field}": value for field, value in narrowed.items()}
    return Result.objects.filter(
        player_id=player_id, round__game=game.name, round__purpose=Purpose.PLAY, **rounds
    )


def bests(player: Player | None, game: Game, **narrowed: object) -> dict[int, Best]:
    """By variant. `narrowed` has fields of the rounds that are wanted."""
    if not player:
        return {}
    by_layout = (
        _results(player.pk, game, **narrowed)
        .values_list("round__variant", "round__revision__level__current", "round__revision")
        .annotate(Max("merit"), Max("medals"), Max("progress"), Max("score"))
        .annotate(fewest_moves=Min("moves", filter=Q(medals__gt=0)))
    )
    # Figures of two layouts must not mix. An older one speaks for the level until the present one
    # has been cleared too.
    records = [(variant, current, Best(*figures)) for variant, current, *figures in by_layout]
    records.sort(key=lambda r: (r[2].medals > 0, r[2].revision_id == r[1], r[2].merit))
    found = {variant: best for variant, _, best in records}
    if game.choices:
        for variant, score in _scores_so_far(player, game, **narrowed):
            best = found.setdefault(variant, Best())
            best.score = max(best.score, score)
    return found


def _scores_so_far(player: Player, game: Game, **narrowed: object) -> list[tuple[int, int]]:
    """A game without levels may go on for ever, so its unfinished rounds count too."""
    rounds = player.rounds.filter(game=game.name, purpose=Purpose.PLAY, **narrowed)
    saved = rounds.values_list("variant").annotate(Max("top_score"))
    # `top_score` is saved in batches, so it trails the round that is being played.
    latest = log.heads(rounds.only("variant", "player").order_by("-played_at")[:1])
    return [*saved, *((round.variant, head.score) for round, head in latest)]


def best_beside(round: Round) -> Best | None:
    """What the player has reached from the same start as this round."""
    layout = {"revision": round.revision_id} if round.revision_id else {}
    return bests(round.player, round.kind, variant=round.variant, **layout).get(round.variant)


def level_records(player: Player | None, game: Game, levels: Iterable[Level]) -> list[LevelRecord]:
    levels = list(levels)
    found = bests(player, game, variant__in=[level.pk for level in levels])
    return [LevelRecord(level, found.get(level.pk)) for level in levels]


def next_to_clear(player: Player | None, game: Game) -> Level | None:
    """The first level that the player has not cleared, or else the first of all."""
    levels = Level.objects.published()
    if player:
        cleared = _results(player.pk, game).filter(medals__gt=0).values("round__variant")
        return levels.exclude(pk__in=cleared).first() or levels.first()
    return levels.first()


def is_new_best(result: Result) -> bool:
    """False for a first result, which has nothing to beat."""
    round, game = result.round, result.round.kind
    if round.purpose != Purpose.PLAY:
        return False
    others = _results(result.player_id, game, variant=round.variant).exclude(pk=result.pk)
    others = others.filter(round__revision=round.revision_id)
    merit = others.aggregate(top=Max("merit"))["top"]
    if merit is None or result.merit <= merit:
        return False
    unfinished = _scores_so_far(round.player, game, variant=round.variant) if game.choices else []
    return all(result.score >= score for _, score in unfinished)


def level_of(round: Round) -> Level | None:
    """The level of an ordinary round, while players can still choose it."""
    return _levels_for(round).filter(pk=round.variant).first()


def level_after(round: Round) -> Level | None:
    number = Level.objects.filter(pk=round.variant).values("number")
    return _levels_for(round).filter(number__gt=Subquery(number)).first()


def _levels_for(round: Round) -> QuerySet[Level]:
    on_a_level = round.revision_id and round.purpose == Purpose.PLAY
    return Level.objects.published() if on_a_level else Level.objects.none()
