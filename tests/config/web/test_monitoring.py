import logging
import re
import secrets
import sys

import pytest

from config.web.logs import Formatter
from tests.support.clients import PASSWORD, Visitor

pytestmark = pytest.mark.once

TOKEN = "only-for-these-tests"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


def test_metrics_do_not_exist_by_default_even_on_loopback(visitor):
    assert visitor.get("/metrics").status_code == 404
    assert visitor.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404


def test_metrics_count_sockets_moves_commits_and_refusals_for_the_tokens_holder(new_site):
    visitor = Visitor(new_site(THREEFALL_METRICS_TOKEN=TOKEN).serve().url)
    with visitor.connect(visitor.start()) as socket:
        socket.play(socket.state["legal"][0], "undo")
        socket.move("nonsense")
        lines = visitor.get("/metrics", headers=BEARER).text.splitlines()
    assert {
        "threefall_sockets 1.0",
        "threefall_moves_total 2.0",
        "threefall_commit_seconds_count 2.0",
        'threefall_refusals_total{code="malformed"} 1.0',
    } <= set(lines)
    assert visitor.get("/metrics").status_code == 401
    assert visitor.get("/metrics", headers={"Authorization": "Bearer wröng"}).status_code == 401


def test_an_https_site_gives_a_stranger_its_health_by_address_and_nothing_else(new_site):
    site = new_site(THREEFALL_URL="https://play.example", THREEFALL_TRUSTED_PROXIES="none")
    monitor = Visitor(site.serve().url)
    health = monitor.get("/healthz", allow_redirects=False)
    assert (health.status_code, health.json()["status"]) == (200, "ok")
    assert not monitor.http.cookies
    page = monitor.get("/", headers={"X-Forwarded-Proto": "https"}, allow_redirects=False)
    assert page.headers["Location"] == "https://play.example/"


def test_the_log_tells_what_happened_without_secrets_or_forged_lines(new_site):
    server = new_site(THREEFALL_ACCESS_LOG="on", THREEFALL_URL="http://play.example").serve()
    visitor, token = Visitor(server.url).sign_up(), "Zq4-" + secrets.token_urlsafe(12)
    visitor.get("/", headers={"X-Forwarded-For": "203.0.113.7"})
    for path in ("/watch/{}/", "/competitions/{}", "/accounts/password/reset/key/1-{}/", "/?a={}"):
        visitor.get(path.format(token))
        visitor.http.post(server.url + path.format(token), {"password": PASSWORD})
    visitor.get("/a%0A2030-01-01 00:00:00,000 ERROR forged%E2%80%A8%1B[2J")
    assert visitor.get("/", headers={"Host": "other.example"}).status_code == 400

    log = server.log
    assert "203.0.113.7 GET / 200" in log
    assert "Not Found: /watch/***/" in log
    assert "other.example" in log
    assert not [text for text in (token, PASSWORD, *visitor.http.cookies.values()) if text in log]
    for line in log.splitlines()[1:]:
        assert re.match(r"[\d:, -]{23} (INFO|WARNING|ERROR) (django|threefall)\.", line)
        assert line.isprintable()


def test_an_errors_text_cannot_start_a_line_or_leak_a_session():
    key = "abcdefghijklmnopqrstuvwxyz012345"
    try:
        raise ValueError(f"{key}\n2030-01-01 00:00:00,000 ERROR forged\rline")
    except ValueError:
        record = logging.LogRecord("test", logging.ERROR, "", 0, "Failed", (), sys.exc_info())
    first, *rest = Formatter().format(record).splitlines()
    assert first.endswith("ERROR test: Failed")
    assert "    ValueError: ***" in rest
    assert all(line.startswith("    ") for line in rest)
