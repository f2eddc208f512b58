"""A real OpenID Connect provider on loopback: oidc-provider-mock, in a thread."""

import html
import logging
import re
import secrets
import threading
from itertools import takewhile

import pytest
import requests

from tests.support.services import Service, free_port


class Provider(Service):
    """It takes any client and anyone. `stop` and `start` keep its address and its people.

    While `answering` is cleared, each answer is a space a second, and never whole.
    """

    def __init__(self, **options):
        import oidc_provider_mock  # Slow, and most tests have no use for it.

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.app, self.port = oidc_provider_mock.app(**options), free_port()
        self.url = f"http://localhost:{self.port}"
        self.answering, self.asked = threading.Event(), []
        self.answering.set()
        self.settings = {"url": self.url, "client_id": "threefall", "secret": "ours", "name": ""}
        """As `settings.OIDC`, for Django's test client."""

    @property
    def variables(self):
        return {f"THREEFALL_OIDC_{key.upper()}": value for key, value in self.settings.items()}

    def start(self):
        from werkzeug.serving import make_server

        self._server = make_server("127.0.0.1", self.port, self._answer, threaded=True)
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def stop(self):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, environ, start_response):
        self.asked.append(environ["PATH_INFO"])
        if self.answering.is_set():
            return self.app(environ, start_response)
        start_response("200 OK", [])
        return (b" " for _ in takewhile(lambda _: not self.answering.wait(1), range(300)))

    def person(self, **claims):
        """The subject of someone new."""
        subject = f"subject-{secrets.token_hex(4)}"
        requests.put(f"{self.url}/users/{subject}", json=claims, timeout=30).raise_for_status()
        return subject

    def answer(self, leaving_page, subject):
        """Signs in, or with no subject refuses. Gives the address that the browser is sent to."""
        form = {"sub": subject} if subject else {"action": "deny"}
        answer = requests.post(target_of(leaving_page), form, allow_redirects=False, timeout=30)
        return answer.headers["Location"]

    def sign_in(self, page, subject):
        """In a browser, from any page with the button."""
        page.route(re.compile(r"^https://"), lambda route: route.abort())  # Its form's styles.
        page.locator("form[action*='/oidc/'] button").click()
        page.get_by_placeholder("sub").fill(subject)
        page.get_by_role("button", name="Authorize").click()
        page.wait_for_url(lambda url: not url.startswith(self.url))


def target_of(leaving_page):
    return html.unescape(re.search(r'content="0; url=([^"]+)"', leaving_page.text)[1])


@pytest.fixture(scope="session")
def provider():
    """Shared, so a test that stops or stalls one makes a `Provider` of its own."""
    with Provider() as server:
        yield server
