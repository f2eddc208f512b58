"""SIGTERM and Ctrl+C with work in flight."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import psycopg
import pytest
import requests
from websockets.exceptions import ConnectionClosed

from games.live.sockets import UNAVAILABLE
from games.models import Round
from tests.support.clients import Visitor
from tests.support.services import is_listening, wait_until

pytestmark = pytest.mark.once


def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        socket.receive()
    return closed.value.rcvd.code


def wait_for_waiters(holder, count):
    waiting = "SELECT FROM pg_locks WHERE NOT granted"
    wait_until(lambda: holder.execute(waiting).rowcount == count)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_server_exits_under_load_closing_sockets_and_saving_their_time(new_site, stop):
    server = new_site().serve()
    visitor, statuses, done = Visitor(server.url), [], threading.Event()
    round_id = visitor.start()

    def reload():
        browser = Visitor(server.url)
        with suppress(requests.ConnectionError):
            while not done.is_set():
                statuses.append(browser.get("/").status_code)

    with ThreadPoolExecutor() as threads, visitor.connect(round_id) as socket:
        try:
            socket.hint()
            workers = psutil.Process(server.process.pid).children()
            browsers = [threads.submit(reload) for _ in range(2)]
            wait_until(lambda: len(statuses) > 10)
            active_ms = socket.ask(type="ping")["active_ms"]

            server.process.send_signal(stop)

            assert close_code(socket) == UNAVAILABLE
            assert server.process.wait(60) == 0
        finally:
            done.set()
    assert [browser.result() for browser in browsers] == [None, None]  # No page was cut short.
    assert set(statuses) == {200}
    assert Round.objects.get(pk=round_id).active_ms >= active_ms > 0
    wait_until(lambda: not any(w.is_running() and w.status() != "zombie" for w in workers))
    assert server.log.splitlines()[1:] == []


def test_a_commit_and_a_post_in_flight_are_finished_and_answered(postgres_site):
    server = postgres_site.serve()
    visitor = Visitor(server.url)
    with visitor.connect(visitor.start()) as socket, ThreadPoolExecutor() as threads:
        with psycopg.connect(postgres_site.database_url) as holder:
            holder.execute("LOCK games_move IN SHARE MODE")
            socket.send(type="move", version=0, move="d3-down")
            post = threads.submit(visitor.start)
            wait_for_waiters(holder, 2)

            server.process.terminate()
            wait_until(lambda: not is_listening(server.port))

        assert socket.receive()["type"] == "turn"
        assert close_code(socket) == UNAVAILABLE
        assert post.result()
    assert server.process.wait(60) == 0
    assert server.log.splitlines()[1:] == []


def test_a_request_that_cannot_finish_does_not_keep_the_server(postgres_site):
    server = postgres_site.serve()
    with ThreadPoolExecutor() as threads, psycopg.connect(postgres_site.database_url) as holder:
        holder.execute("LOCK games_level")
        page = threads.submit(Visitor(server.url).get, "/")
        wait_for_waiters(holder, 1)

        assert server.terminate() == 0

    assert isinstance(page.exception(), requests.ConnectionError)
    assert "Stopped with work unfinished" in server.log
