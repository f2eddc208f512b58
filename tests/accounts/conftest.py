import json

import pytest
from django.test import Client

from accounts.sessions.devices import SIGNED_IN_KEY
from tests.support.clients import PASSWORD


class Browser(Client):
    """Django's test client, with the steps that these tests share."""

    def sign_up(self, name="Ada", password=PASSWORD):
        return self.post("/accounts/signup/", {"username": name, "password1": password})

    def sign_in(self, name="owner", password=PASSWORD, **fields):
        return self.post("/accounts/login/", {"login": name, "password": password, **fields})

    def start(self):
        """The address of a new round."""
        return self.post("/rounds/", {"game": "marbles"}).url

    def linger(self):
        """As if the sign-in had been an hour ago."""
        session = self.session
        session[SIGNED_IN_KEY] -= 3600
        session.save()

    def download(self):
        return json.loads(b"".join(self.post("/accounts/download/").streaming_content))

    @property
    def sees(self):
        return self.get("/").context

    @property
    def player(self):
        return self.sees["player"]


@pytest.fixture
def browser(db):
    return Browser()


@pytest.fixture
def other_browser(db):
    return Browser(headers={"User-Agent": "Mozilla/5.0 (Android 14; Mobile) Firefox/130.0"})


@pytest.fixture
def through(provider, settings):
    """Presses a button that leads to the provider, and comes back as `subject`."""
    settings.OIDC = provider.settings

    def go(browser, subject, button="", **fields):
        leaving = browser.post(f"/accounts/oidc/{button}", fields)
        return browser.get(provider.answer(leaving, subject))

    return go
