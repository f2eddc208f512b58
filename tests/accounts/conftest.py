import email
import email.policy
import re

import pytest
from aiosmtpd.controller import Controller
from django.test import Client

from tests.support.clients import PASSWORD
from tests.support.services import free_port


class Browser(Client):
    """Django's test client, with the steps that these tests share."""

    def sign_up(self, name="Ada", password=PASSWORD):
        return self.post("/accounts/signup/", {"username": name, "password1": password})

    def sign_in(self, name="owner", password=PASSWORD, **fields):
        return self.post("/accounts/login/", {"login": name, "password": password, **fields})

    def start(self):
        """The address of a new round."""
        return self.post("/rounds/", {"game": "marbles"}).url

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


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def link(self):
        """In the latest mail."""
        return re.search(r"https?://\S+", self[-1].get_content())[0]


@pytest.fixture
def mailbox():
    """An SMTP server on loopback, at `url`."""
    box, port = Mailbox(), free_port()
    box.url = f"smtp://127.0.0.1:{port}"
    server = Controller(box, hostname="127.0.0.1", port=port, ready_timeout=30)
    server.start()
    yield box
    server.stop()
