"""Long histories, made quickly by copying really played rounds."""

import random
from datetime import timedelta

from django.db import connection, transaction

from accounts.models import Player
from benchmarks.players import scripts
from games.engine.catalogue import GAMES
from games.models import Move, Result, Round
from games.rounds.entry import END, Entry
from tests.support.rounds import play

ORIGINALS = 40


@transaction.atomic
def fill(player: Player, rounds: int, moves: int = 0) -> None:
    """Give a player at least so many finished rounds, and so many moves in all."""
    chance, originals = random.Random(), list[tuple[Round, Entry]]()
    while len(originals) < ORIGINALS:
        for game in GAMES.values():
            round, line = scripts(player, game, 100, chance)[0]
            head = play(round, *line)
            originals.append((round, head if head.over else play(round, END)))
    moves_per_set = sum(head.version for _, head in originals)
    copies = max(rounds // ORIGINALS, moves // moves_per_set + 1)
    for round, head in originals:
        _copy(round, head.score, copies, chance)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _copy(round: Round, score: int, times: int, chance: random.Random) -> None:
    row = Round.objects.filter(pk=round.pk).values().get() | {"id": None, "top_score": score}
    dates = [round.started_at - timedelta(days=chance.uniform(1, 365)) for _ in range(times)]
    copies = Round.objects.bulk_create(
        Round(**row | {"started_at": date, "played_at": date}) for date in dates
    )
    Result.objects.bulk_create(
        Result(**result | {"id": None, "round_id": copy.pk})
        for result in round.results.values()
        for copy in copies
    )
    columns = [f'"{f.column}"' for f in Move._meta.concrete_fields][1:]
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO games_move (round_id, {', '.join(columns)}) "
            f"SELECT r.id, m.{', m.'.join(columns)} FROM games_round r, games_move m "
            "WHERE m.round_id = %s AND r.id BETWEEN %s AND %s",
            [round.pk, copies[0].pk, copies[-1].pk],
        )
