"""A service that falls silent, and closes no connection, stops nobody for good."""

import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager

import psycopg
import pytest

from config.web.middleware import READS_AT_ONCE
from games.engine.pool import Pool
from plumbing import timeouts
from tests.support.clients import Visitor
from tests.support.links import Link
from tests.support.services import wait_until

pytestmark = pytest.mark.once

COMMITS_MOVES = "query LIKE 'INSERT INTO games_move%json_populate_recordset%'"


@contextmanager
def stopped(processes):
    with ExitStack() as stack:
        for process in processes:
            process.suspend()
            stack.callback(process.resume)
        yield


def health(visitor):
    return visitor.get("/healthz").json()["status"]


def test_play_outlasts_a_stalled_backend_and_health_tells_of_it(cluster, postgres_site):
    visitor = Visitor(postgres_site.serve().url)
    with visitor.connect(visitor.start()) as round:
        round.play("d3-down")
        [backend] = cluster.backends(f"datname = '{postgres_site.database}' AND {COMMITS_MOVES}")

        with stopped([backend]):
            round.send(type="move", version=1, move="undo")
            assert health(visitor) == "down"
            assert round.receive()["type"] == "turn"
            round.play("d3-down")
            wait_until(lambda: health(visitor) == "ok")

        # Once it runs again, it finds the version of its move taken.
        wait_until(lambda: not backend.is_running())
        assert round.play("undo")["version"] == 4
    assert "gave no answer" in postgres_site.servers[0].log


def test_moves_pages_and_new_sockets_outlast_a_link_that_goes_mute(postgres_site):
    with Link(postgres_site.database_url) as link, ThreadPoolExecutor(8) as threads:
        server = postgres_site.serve(DATABASE_URL=link.url)
        visitor = Visitor(server.url)
        first, second, third = (visitor.start() for _ in range(3))
        list(threads.map(visitor.get, ["/"] * 16))  # Fills the pool.
        with visitor.connect(first) as moving, visitor.connect(second) as ending:
            moving.play("d3-down")
            ending.play("d3-down", "end", "undo")

            link.mute()
            waits = [
                threads.submit(moving.play, "undo"),
                threads.submit(ending.play, "end"),
                threads.submit(lambda: visitor.connect(third).close()),
            ]
            assert visitor.get("/").status_code == 200
            for wait in waits:
                wait.result()
        wait_until(lambda: health(visitor) == "ok")
    assert "Traceback" not in server.log


def test_a_transaction_left_open_behind_a_mute_link_gives_up_its_rows(postgres_site):
    with Link(postgres_site.database_url) as link:
        visitor = Visitor(postgres_site.serve(DATABASE_URL=link.url).url)
        with visitor.connect(visitor.start()) as round:
            link.mute_after(b"INSERT INTO games_move")

            turn = wait_until(lambda: (f := round.move("end", id="k1"))["type"] == "turn" and f, 60)

    assert (turn["version"], turn["state"]["over"]) == (1, True)


def test_a_round_whose_rows_are_locked_keeps_no_other_waiting(cluster, postgres_site):
    visitor = Visitor(postgres_site.serve().url)
    locked_id, free_id = visitor.start(), visitor.start()
    with visitor.connect(locked_id) as locked, visitor.connect(free_id) as free:
        with psycopg.connect(postgres_site.database_url) as holder:
            holder.execute("SELECT FROM games_round WHERE id = %s FOR UPDATE", [locked_id])
            locked.send(type="move", version=0, move="d3-down")
            [first_try] = wait_until(
                lambda: cluster.backends(f"wait_event_type = 'Lock' AND {COMMITS_MOVES}")
            )
            wait_until(lambda: not first_try.is_running())  # Cancelled, not left to pile up.

            free.play("d3-down", "undo", "end")

        assert locked.receive()["type"] == "turn"  # It was still waiting, and was not refused.


def test_health_answers_while_pages_wait_for_a_database_that_is_silent(postgres_site):
    with Link(postgres_site.database_url) as link, ThreadPoolExecutor(32) as threads:
        server = postgres_site.serve(DATABASE_URL=link.url)
        monitor = Visitor(server.url)
        assert health(monitor) == "ok"

        link.mute(new_ones_too=True)
        pages = [threads.submit(Visitor(server.url).get, "/") for _ in range(2 * READS_AT_ONCE + 1)]
        wait_until(lambda: any(page.done() for page in pages))
        assert monitor.get("/healthz").status_code == 503
        assert not all(page.done() for page in pages)

        link.mend()
        assert {page.result().status_code for page in pages} <= {200, 503}
        wait_until(lambda: health(monitor) == "ok" and monitor.get("/").status_code == 200)


def test_requests_give_up_on_a_statement_and_on_mail_while_a_command_waits(postgres_site):
    with socket.create_server(("127.0.0.1", 0)) as mute, ThreadPoolExecutor() as threads:
        server = postgres_site.serve(EMAIL_URL=f"smtp://127.0.0.1:{mute.getsockname()[1]}")
        ada = Visitor(server.url).sign_up()
        address = {"email": "ada@example.org", "action_add": ""}
        mailing = threads.submit(ada.post, "/accounts/email/", address)

        with psycopg.connect(postgres_site.database_url) as holder:
            holder.execute("LOCK games_level")
            command = threads.submit(postgres_site.run, "levels", "export")
            wait_until(lambda: holder.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)

            assert Visitor(server.url).get("/").status_code == 503

        assert "could not be sent" in ada.get(mailing.result().headers["Location"]).text
    assert "layout" in command.result().stdout
    assert f"no answer in {timeouts.SERVER_SECONDS} seconds" in server.log


def test_devices_follow_at_once_again_after_the_link_to_redis_goes_mute(new_site, redis):
    with Link(redis.url) as link:
        site = new_site(REDIS_URL=redis.url)
        phone = Visitor(site.serve().url)
        round_id, other = phone.start(), site.serve(REDIS_URL=link.url)
        with phone.connect(round_id) as playing, phone.connect(round_id, other.url) as following:

            def is_relayed():
                playing.play("undo" if playing.state["moves"] else "d3-down")
                return following.receive()["type"] == "turn"  # The sweep sends a state.

            wait_until(is_relayed)
            link.mute()
            assert not is_relayed()
            wait_until(is_relayed, 60)
    assert other.log.count("Redis") == 1


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_hanging_redis_costs_one_line(new_site, redis, fault):
    server = new_site(REDIS_URL=redis.url).serve()
    visitor = Visitor(server.url)
    round_id = visitor.start()
    with visitor.connect(round_id) as round:
        assert health(visitor) == "ok"
        redis.process.send_signal(fault)

        for action in ["on", "off"] * 3:
            assert visitor.post(f"/rounds/{round_id}/share/", {"link": action}).ok
        if fault == signal.SIGSTOP:
            assert "Redis" not in server.log  # The requests did not wait for the notices to fail.
        assert health(visitor) == "degraded"
        round.play("d3-down")
        time.sleep(1.5)  # The layer tries again each second.

    [line] = server.log.splitlines()[1:]
    assert "Redis is out of reach" in line


def test_a_search_that_never_ends_fails_and_the_next_gets_a_new_worker():
    pool = Pool(workers=1, backlog=1)
    assert pool.submit(abs, -1).result(60) == 1
    pool.patience = 0.2
    stuck, behind = pool.submit(signal.pause), pool.submit(abs, -2)

    for job in (stuck, behind):
        with pytest.raises(BrokenProcessPool):
            job.result(60)

    pool.patience = 60
    assert pool.submit(abs, -3).result(60) == 3
