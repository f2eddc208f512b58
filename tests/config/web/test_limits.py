import asyncio
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from asgiref.sync import sync_to_async
from django.conf import settings as django_settings
from django.http import HttpResponse
from django.test import Client

from accounts.models import Player
from config.web import middleware
from games.models import Round
from games.rounds import limits, usage
from games.rounds.entry import now_ms
from plumbing.connections import step_aside
from tests.support.clients import Visitor
from tests.support.sites import ROOT

LIMIT = django_settings.DATA_UPLOAD_MAX_MEMORY_SIZE


def start(client, address="203.0.113.7"):
    return client.post("/rounds/", {"game": "marbles"}, REMOTE_ADDR=address)


def test_past_the_limit_an_address_gets_no_more_guests_but_its_players_play_on(db, monkeypatch):
    monkeypatch.setattr(usage, "NEW_GUESTS", usage.NEW_GUESTS._replace(most=2))
    first = Client()
    assert [start(client).status_code for client in (first, Client())] == [302, 302]
    refusal = start(Client())
    assert refusal.status_code == 429
    assert "Too many new guests" in refusal.text
    assert Player.objects.count() == 2
    assert start(first).status_code == start(Client(), "203.0.113.8").status_code == 302


def test_past_the_limit_an_address_gets_no_more_rounds(db, client, settings, monkeypatch):
    monkeypatch.setattr(usage, "NEW_ROUNDS", usage.NEW_ROUNDS._replace(most=2))
    assert [start(client).status_code for _ in range(3)] == [302, 302, 429]
    assert "Too many new rounds" in start(client).text
    assert Round.objects.count() == 2
    settings.RATE_LIMITS = False
    assert start(client).status_code == 302


def test_a_window_that_began_while_the_clock_was_ahead_lasts_no_longer_than_its_length(
    db, monkeypatch
):
    monkeypatch.setattr(usage, "NEW_GUESTS", usage.NEW_GUESTS._replace(most=1))
    with monkeypatch.context() as ahead:
        ahead.setattr("plumbing.rate_limits._now_ms", lambda: now_ms() + 30 * usage.DAY_MS)
        start(Client())

    assert "Try again in 10 minutes." in start(Client()).text


def test_a_class_behind_one_address_starts_together(new_site):
    site = new_site(THREEFALL_RATE_LIMITS="on")
    urls = [site.serve().url for _ in range(2 if site.cluster else 1)]
    with ThreadPoolExecutor(40) as threads:
        rounds = threads.map(lambda n: Visitor(urls[n % len(urls)]).start(), range(40))
        assert len(set(rounds)) == 40


def exchange(site, data):
    with socket.create_connection(("127.0.0.1", urlsplit(site.url).port), 30) as connection:
        connection.sendall(data)
        return connection.recv(4096)


@pytest.mark.once
def test_a_body_past_the_limit_is_refused_before_it_is_sent(site):
    head = f"POST /rounds/ HTTP/1.1\r\nHost: a\r\nContent-Length: {LIMIT + 1}\r\n\r\n"
    assert exchange(site, head.encode()).startswith(b"HTTP/1.1 413 ")


@pytest.mark.once
def test_a_body_of_no_declared_length_is_refused_at_the_limit(site):
    head = b"POST /rounds/ HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n"
    chunk = b"10000\r\n" + b"a" * 0x10000 + b"\r\n"
    assert exchange(site, head + chunk * (LIMIT // 0x10000 + 1)).startswith(b"HTTP/1.1 413 ")


@pytest.mark.once
def test_a_sender_who_does_not_wait_is_still_told_why(visitor):
    refusal = visitor.post("/rounds/", {"game": "marbles", "padding": "a" * 4 * LIMIT})
    assert (refusal.status_code, refusal.text[:13]) == (413, "A request may")
    assert visitor.start(padding="a" * (LIMIT - 1000))


@pytest.mark.once
def test_a_client_cannot_move_the_site_under_another_path(visitor):
    for root in ("//other.example", "\xff"):
        page = visitor.get("/", headers={"Daphne-Root-Path": root})
        assert page.status_code == 200
        assert "other.example" not in page.text


@pytest.mark.once
def test_pages_that_wait_too_long_for_their_turn_are_refused_and_posts_do_not_wait_for_them(
    rf, monkeypatch
):
    monkeypatch.setattr(middleware, "PATIENCE_SECONDS", 0.01)

    async def crowd():
        free = asyncio.Event()

        async def view(request):
            if request.method == "GET":
                await free.wait()
            return HttpResponse()

        ask = middleware.limit_concurrency(view)
        pages = [asyncio.create_task(ask(rf.get("/"))) for _ in range(middleware.READS_AT_ONCE + 1)]
        late, post = await pages.pop(), await ask(rf.post("/"))
        free.set()
        return late, post, *await asyncio.gather(*pages), await ask(rf.get("/"))

    late, *others = asyncio.run(crowd())
    assert (late.status_code, "too busy" in late.text) == (503, True)
    assert {response.status_code for response in others} == {200}


@pytest.mark.once
def test_the_manual_gives_the_limits_that_are_in_force():
    for row in (
        f"New rounds | {usage.NEW_ROUNDS.most:,} per IP address in 10 minutes",
        f"New guests | {usage.NEW_GUESTS.most:,} per IP address in 10 minutes",
        f"Moves of one player | {usage.PLAYERS_MOVES.most:,} a day",
        f"Moves of one IP address's guests | {usage.GUESTS_MOVES.most:,} a day",
        f"counts as {usage.MOVES_PER_NEW_ROUND} moves",
        f"Request body | {LIMIT // 1024**2} MiB",
        f"requests | {middleware.READS_AT_ONCE} pages and {middleware.WRITES_AT_ONCE} posts",
        f"Socket frame | {limits.FRAME_BYTES:,} bytes",
        f"{limits.SOCKETS_PER_PLAYER} per player and {limits.WATCHERS_PER_ROUND} watchers",
        f"undos included | {limits.MOVES_PER_ROUND:,} ",
    ):
        assert row in (ROOT / "docs" / "limits.md").read_text()


def test_pages_that_wait_for_a_search_hold_up_no_other(rf):
    may_go_on, waiting = threading.Event(), threading.Semaphore(0)

    def view(request):
        if request.path == "/search/":
            step_aside()
            waiting.release()
            may_go_on.wait(30)
        return HttpResponse()

    async def visit():
        pages = middleware.limit_concurrency(
            sync_to_async(view, thread_sensitive=False, executor=threads)
        )
        searches = [asyncio.create_task(pages(rf.get("/search/"))) for _ in range(crowd)]
        for _ in searches:
            assert await asyncio.to_thread(waiting.acquire, timeout=10)
        assert (await pages(rf.get("/"))).status_code == 200
        may_go_on.set()
        await asyncio.gather(*searches)

    with ThreadPoolExecutor((crowd := 2 * middleware.READS_AT_ONCE) + 1) as threads:
        asyncio.run(visit())
