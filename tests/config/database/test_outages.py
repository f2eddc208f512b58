from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection

from accounts.sessions.store import SessionStore
from tests.support.clients import Visitor

pytestmark = pytest.mark.once


def test_an_outage_while_a_session_is_saved_is_not_taken_for_a_sign_out(db):
    (session := SessionStore()).create()

    def fail(*statement):
        raise OperationalError

    with connection.execute_wrapper(fail), pytest.raises(OperationalError):
        session.save()


def burst(visitor, count):
    def fetch(_):
        return Visitor(visitor.url).get("/", headers={"Cookie": visitor.cookie}).status_code

    with ThreadPoolExecutor(count) as threads:
        return set(threads.map(fetch, range(count)))


def test_pages_outlast_a_burst_and_the_loss_of_either_service(new_site, postgres, redis):
    server = new_site(DATABASE_URL=postgres.url, REDIS_URL=redis.url).serve()
    visitor = Visitor(server.url).sign_up()
    assert burst(visitor, 100) == {200}

    postgres.stop()
    postgres.start()
    assert visitor.get("/").status_code == 200  # Though every connection in the pool is dead.

    postgres.stop()
    with ThreadPoolExecutor() as threads:
        page, missing, health = threads.map(visitor.get, ("/", "/no-such-page/", "/healthz"))
    assert (page.status_code, missing.status_code, health.status_code) == (503, 503, 503)
    assert "cannot reach its database" in page.text
    assert "stylesheet" in page.text
    assert health.json() == {"status": "down", "database": "down", "redis": "ok"}
    assert visitor.post("/rounds/", {"game": "marbles"}).status_code == 503
    postgres.start()
    assert visitor.get("/").status_code == 200

    redis.stop()
    health = visitor.get("/healthz")
    assert (health.status_code, health.json()["status"]) == (200, "degraded")
    other = Visitor(server.url).sign_in(visitor.name)
    with other.connect(other.start()) as socket:
        socket.play(socket.state["legal"][0])
    assert other.post("/accounts/logout/").status_code == 302
    redis.start()
    assert visitor.get("/healthz").json()["status"] == "ok"
    assert "the database failed" in server.log
    assert "Traceback" not in server.log
