"""OpenID Connect providers on loopback: a mock that can behave oddly, and a certified one."""

import html
import json
import logging
import re
import secrets
import subprocess
import threading
from itertools import takewhile

import jwt
import pytest
import requests

from tests.support.services import Service, free_port, is_listening, wait_until
from tests.support.sites import ROOT


class Provider(Service):
    """It takes any client and anyone. `stop` and `start` keep its address and its people.

    While `answering` is cleared, each answer is a space a second, and never whole.
    """

    def __init__(self, **options):
        import oidc_provider_mock  # Slow, and most tests have no use for it.

        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        self.app, self.port = oidc_provider_mock.app(**options), free_port()
        self.url = f"http://localhost:{self.port}"
        self.app.after_request(self._amend)
        self.discovery = {}
        """Replaces keys of its discovery document. None removes one."""
        self.signed_in_ago = 0
        """In seconds, for the claim `auth_time`. None leaves that out."""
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

    def _amend(self, response):
        if not isinstance(answer := response.get_json(silent=True), dict):
            return response
        if "issuer" in answer:
            answer = {key: value for key, value in (answer | self.discovery).items() if value}
        if "id_token" in answer:  # Its signature is not checked, as it comes straight from here.
            claims = jwt.decode(answer["id_token"], options={"verify_signature": False})
            claims.pop("auth_time", None)
            if self.signed_in_ago is not None:
                claims["auth_time"] = claims["iat"] - self.signed_in_ago
            answer["id_token"] = jwt.encode(claims, "a key that nobody looks at" * 2)
        response.set_data(json.dumps(answer))
        return response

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


class CertifiedProvider(Service):
    """npm's oidc-provider, with one client. Any name signs in there, with any password."""

    SECRET = "a secret: with + and %2F in it"

    def __init__(self, site_url, token_method):
        self.port = free_port()
        self.url = f"http://localhost:{self.port}"
        self.client = {
            "client_id": "threefall",
            "client_secret": self.SECRET,
            "redirect_uris": [f"{site_url}/accounts/oidc/callback/"],
            "token_endpoint_auth_method": token_method,
        }
        self.variables = {
            "THREEFALL_OIDC_URL": self.url,
            "THREEFALL_OIDC_CLIENT_ID": "threefall",
            "THREEFALL_OIDC_SECRET": self.SECRET,
        }

    def start(self):
        script = ROOT / "tests" / "support" / "provider.mjs"
        self.process = subprocess.Popen(["node", script, self.url, json.dumps(self.client)])
        wait_until(lambda: is_listening(self.port))

    def stop(self):
        self.process.kill()
        self.process.wait()


def target_of(leaving_page):
    return html.unescape(re.search(r'content="0; url=([^"]+)"', leaving_page.text)[1])


@pytest.fixture(scope="session")
def provider():
    """Shared, so a test that stops or stalls one makes a `Provider` of its own."""
    with Provider() as server:
        yield server
