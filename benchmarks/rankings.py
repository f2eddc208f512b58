"""The rankings and the admin's first page, with 100,000 players and a million results."""

import time
from datetime import timedelta
from itertools import pairwise
from statistics import median

import requests
from django.core.cache import cache
from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from accounts.models import Player
from benchmarks import figures
from benchmarks.players import signed_in_player
from benchmarks.stage import Stage
from games.blocks.game import GAME as BLOCKS
from games.marbles.game import GAME as MARBLES
from games.models import Level, Result, Round
from games.progress import activity
from games.rounds.entry import END
from games.starts.by_game import starts_of
from games.starts.opening import start_round
from leaderboards.rankings import bests, updating
from leaderboards.rankings.models import Bookmark
from leaderboards.rankings.tables import all_tables
from leaderboards.rankings.views import LINES_PER_PAGE
from tests.support.rounds import play

PLAYERS, RESULTS = 100_000, 1_000_000
REQUESTS = 20
SLICES = 1000
LAST_PAGE = PLAYERS // LINES_PER_PAGE
PAGES = {
    "all levels": "/rankings/",
    "one level": "/rankings/marbles/1/",
    "one level, this week": "/rankings/marbles/1/?period=week",
    "one level, fewest moves": "/rankings/marbles/1/?order=moves",
    "one level, middle page": f"/rankings/marbles/1/?page={LAST_PAGE // 2}",
    "Blocks": "/rankings/blocks/5/",
}


def run(stage: Stage, passes: int) -> None:
    viewer, cookie = signed_in_player(is_staff=True, is_superuser=True)
    _populate(viewer)
    url = stage.site.serve(THREEFALL_RANKINGS="on").url
    http = requests.Session()
    http.trust_env, http.headers["Cookie"] = False, cookie

    def milliseconds(path: str, after_a_finish: bool) -> float:
        if after_a_finish:
            play(start_round(viewer, starts_of(MARBLES).picker.open("1")), END)
        started = time.perf_counter()
        page = http.get(url + path, timeout=60)
        took = time.perf_counter() - started
        if "Catching up" in page.text or "(you)" not in page.text:
            raise RuntimeError(f"{path} is not a finished board: {page.status_code}")
        return took * 1000

    figures.heading("Rankings page, with the viewer’s place and neighbours", "ms")
    cases = [(name, path, False) for name, path in PAGES.items()]
    for name, path, finish in [*cases, ("one level, with a new result", PAGES["one level"], True)]:
        times = [median(milliseconds(path, finish) for _ in range(REQUESTS)) for _ in range(passes)]
        figures.row(name.capitalize(), figures.spread(times))

    def first_page() -> float:
        started = time.perf_counter()
        http.get(f"{url}/admin/", timeout=600).raise_for_status()
        return (time.perf_counter() - started) * 1000

    _spread_over_a_month()
    figures.heading("The admin’s first page", "ms")
    figures.row("With no day counted yet", figures.number(first_page()))
    figures.row("After that", figures.spread(first_page() for _ in range(REQUESTS)))
    cache.delete_many(["activity:now", activity.key_of(timezone.localdate())])
    figures.row("Counting today afresh", figures.number(first_page()))


def _spread_over_a_month() -> None:
    now, step = timezone.now(), RESULTS // SLICES
    ids = Round.objects.order_by("-pk").values_list("pk", flat=True)[::step]
    for number, (last, first) in enumerate(pairwise([*ids, 0])):
        then = now - timedelta(days=30) * number / SLICES
        rounds = Round.objects.filter(pk__gt=first, pk__lte=last)
        rounds.update(started_at=then, played_at=then, top_score=10)
    _execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


def _populate(viewer: Player) -> None:
    """Every player is on the boards measured, so that each is as long as it can be."""
    levels = list(Level.objects.published())
    marbles, blocks = (
        start_round(viewer, starts_of(game).picker.open(choice))
        for game, choice in ((MARBLES, "1"), (BLOCKS, "5"))
    )
    play(marbles, *levels[0].current.solution)  # type: ignore[union-attr]
    play(blocks, END)
    updating.join(viewer)
    updating.catch_up(all_tables())

    if connection.vendor == "postgresql":
        _execute("SET session_replication_role = replica")  # Skips the checks of foreign keys.
        _execute("SET work_mem = '256MB'")
    with transaction.atomic():
        name = "'player ' || n"
        _multiply(viewer, PLAYERS - 1, id=f"{viewer.pk} + n", username=name, name_key=name)
        _multiply(viewer.listing, PLAYERS - 1, player_id=f"{viewer.pk} + n")
        for round, share, first in ((marbles, 0.7, 10), (blocks, 0.3, 10 + RESULTS)):
            _multiply_results(round, int(RESULTS * share), first)
        past = Round.objects.filter(pk__gt=blocks.pk, pk__lt=3 * PLAYERS)
        past.update(started_at=timezone.now() - timedelta(weeks=2))
        _execute("ANALYZE")
        bests.enter(Result.objects.all())
        _execute("ANALYZE")
        Bookmark.objects.update(last_result=Result.objects.latest("pk").pk, retotal_after=0)
        while not updating.catch_up(all_tables()):
            pass
    if connection.vendor == "postgresql":
        _execute("SELECT setval('games_round_id_seq', max(id)) FROM games_round")
        _execute("VACUUM ANALYZE")  # As autovacuum would have, long before the millionth result.


def _multiply_results(round: Round, count: int, first: int) -> None:
    player, score = f"{round.player_id} + n % {PLAYERS}", "n * 7919 % 5003"
    result = round.results.get()
    moves = "12 + n * 31 % 89"
    merit = score if round.game is BLOCKS else f"{result.merit} + ({score} - 4500) * {2**36}"
    _multiply(round, count, id=f"{first} + n", player_id=player)
    _multiply(
        result,
        count,
        round_id=f"{first} + n",
        player_id=player,
        merit=merit,
        score=score,
        moves=moves,
    )


def _multiply(row: Model, count: int, **changes: str) -> None:
    """Insert copies of a row. Each change is SQL over `n`, which counts from 1."""
    table, key = row._meta.db_table, row._meta.pk.column
    kept = {
        str(field.column): f'"{field.column}"'
        for field in row._meta.fields
        if not field.primary_key
    }
    columns = kept | changes
    _execute(
        "WITH RECURSIVE copies (n) AS "
        f"(SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM copies WHERE n < {count}) "
        f"INSERT INTO {table} ({', '.join(columns)}) SELECT {', '.join(columns.values())} "
        f"FROM copies, {table} WHERE {key} = {row.pk}"
    )


def _execute(sql: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql)
