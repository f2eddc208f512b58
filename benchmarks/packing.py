"""`python -m benchmarks.packing [--sqlite]` measures the disk that packed rounds take."""

import random
import sys
import time
from collections.abc import Iterable
from itertools import cycle, islice
from typing import TYPE_CHECKING

from django.db import connection, transaction

from benchmarks import figures
from benchmarks.stage import Stage, stage
from tests.support.clients import Visitor

if TYPE_CHECKING:
    from games.models import Round

PLAYED = 20_000


def run(place: Stage) -> None:
    # Models can be imported only once the stage is set.
    from benchmarks.players import scripts, signed_in_player
    from games.engine.catalogue import GAMES
    from games.models import Round

    figures.heading("Measure", "Figure")
    player, chance = signed_in_player()[0], random.Random(1)
    for game in GAMES.values():
        with transaction.atomic():
            for round, line in (played := scripts(player, game, PLAYED, chance)):
                _play(round, line, chance)
        _show(f"{game.title}: moves a round", PLAYED / len(played))
        _show(f"{game.title}: bytes a move, as rows", _bytes("games_move") / PLAYED)
        place.site.run("housekeeping", "--idle-days", 0)
        stretches, fixed = _bytes("games_packedmoves"), _bytes("games_move")
        _show(f"{game.title}: bytes a move, packed", stretches / PLAYED)
        _show(f"{game.title}: bytes a round, first and last entry", fixed / len(played))
        _show(f"{game.title}: bytes a round, its own row", _bytes("games_round") / len(played))
        Round.objects.all().delete()
        with connection.cursor() as cursor:
            cursor.execute("VACUUM FULL" if place.postgres else "VACUUM")
    _longest(place)


def _play(round: "Round", line: Iterable[str], chance: random.Random) -> None:
    """With a browser's ids, a person's uneven pace, and now and then a break."""
    from games.live import writer
    from games.rounds import log
    from games.rounds.referee import Referee, Request

    entries, referee = [head := log.head(round)], Referee.of(round)
    for move in line:
        thought = int(chance.lognormvariate(8, 0.8))
        away = chance.randrange(10**7) if chance.random() < 0.02 else chance.randint(-1, 1)
        client_id = f"{chance.getrandbits(32)}-{chance.getrandbits(32)}"
        request = Request(move, client_id, head.at_ms + thought + away, head.active_ms + thought)
        head, _ = referee.follow(head, request, entries[head.recalls(move) or 0])
        entries.append(head)
    for first in range(1, len(entries), 500):
        writer.append(entries[first : first + 500])


def _bytes(table: str) -> int:
    """Its pages and its indexes', without the room that new rows can take in a PostgreSQL table."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("CREATE EXTENSION IF NOT EXISTS pgstattuple")
            cursor.execute(f"VACUUM {table}")
            free = "free_space" if table == "games_move" else "0"
            cursor.execute(
                f"SELECT pg_total_relation_size(%s) - {free} FROM pgstattuple(%s::text)",
                [table] * 2,
            )
        else:
            cursor.execute(
                "SELECT sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) "
                "WHERE tbl_name = %s",
                [table],
            )
        return int(cursor.fetchone()[0])


def _longest(place: Stage) -> None:
    from games.rounds import limits, log
    from tests.support.rounds import blocks_round, new_player, state_of

    round = blocks_round(new_player())
    line = islice(cycle([state_of(round)["legal"][0], "undo"]), limits.MOVES_PER_ROUND - 1)
    _play(round, line, random.Random(1))
    started = time.monotonic()
    place.site.run("housekeeping", "--idle-days", 0)
    _show("The longest round: seconds to pack", time.monotonic() - started)
    visitor = Visitor(place.site.serve().url).sign_in(round.player.username)
    started = time.monotonic()
    visitor.get(f"/rounds/{round.pk}/").raise_for_status()
    with visitor.connect(round.pk) as socket:
        socket.play("undo")
    _show("The longest round: seconds to open and undo", time.monotonic() - started)
    started = time.monotonic()
    visitor.get(f"/rounds/{round.pk}/replay/1000/").raise_for_status()
    _show("The longest round: seconds for the middle of its replay", time.monotonic() - started)
    started = time.monotonic()
    sum(1 for _ in log.whole(round.pk))
    _show("The longest round: seconds to read every entry", time.monotonic() - started)


def _show(measure: str, figure: float) -> None:
    figures.row(measure, figures.number(figure))


if __name__ == "__main__":
    with stage(on_sqlite="--sqlite" in sys.argv) as made:
        run(made)
