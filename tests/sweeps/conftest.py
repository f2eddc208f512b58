import importlib

import pytest
from django.contrib.auth.models import Permission
from django.urls import clear_url_caches

import accounts.urls
import config.urls
from accounts.signing_in.ways import Ways
from games.marbles.levels import jobs
from tests.leaderboards.support import BOTH_ON
from tests.support.clients import Visitor
from tests.support.launcher import with_settings
from tests.support.rounds import new_player
from tests.sweeps import world as worlds

EVER_PROVEN = {"ACCOUNT_REAUTHENTICATION_TIMEOUT": 24 * 60 * 60}
"""A sweep may take longer than a sign-in counts as recent."""


def _load_urls():
    importlib.reload(accounts.urls)
    importlib.reload(config.urls)
    clear_url_caches()


@pytest.fixture
def every_feature(settings, monkeypatch, provider):
    settings.OIDC = provider.settings
    settings.RANKINGS = settings.COMPETITIONS = settings.MAIL = True
    settings.RATE_LIMITS = False
    monkeypatch.setattr(jobs, "_follow", lambda *job: None)  # Its thread would outlive the test.
    _load_urls()
    yield
    settings.MAIL = False
    _load_urls()


@pytest.fixture
def full_site(new_site, mailbox, provider, every_feature, settings):
    site = new_site(DATABASE_URL="", EMAIL_URL=mailbox.url, **BOTH_ON, **provider.variables)
    site.launcher = with_settings(**EVER_PROVEN)
    server = site.serve()
    settings.SECRET_KEY = (site.folder / "secret-key").read_text().strip()  # For mailed links.
    yield site
    assert "Traceback" not in server.log, server.log


@pytest.fixture
def world(full_site):
    """On a real server."""
    return worlds.build()


@pytest.fixture
def cookies_of(full_site, world):
    """Gives cookies for a "visitor", "guest", "newcomer", "reader", "owner" or "admin"."""

    def make(who):
        visitor = Visitor(full_site.url)
        if who == "guest":
            with visitor.connect(visitor.start()) as socket:
                socket.play("end")
        elif who == "newcomer":  # On no list, and on two devices.
            Visitor(full_site.url).sign_in(visitor.sign_up().name)
        elif who == "reader":
            reader = new_player(is_staff=True)
            reader.user_permissions.add(Permission.objects.get(codename="view_level"))
            visitor.sign_in(reader.username)
        elif who != "visitor":
            visitor.sign_in((player := getattr(world, who)).username)
            for code in Ways(player).recovery_codes[:1]:
                visitor.post("/accounts/2fa/authenticate/", {"code": code})
        visitor.get("/")  # Its messages are read.
        return visitor.browser_cookies

    return make
