"""Mail as providers take it: over TLS, and after a login."""

import ssl
from urllib.parse import quote

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.deployment.image import run
from tests.support.clients import Visitor
from tests.support.services import free_port

pytestmark = [pytest.mark.once, pytest.mark.filterwarnings("ignore:::aiosmtpd")]

USER, SECRET = "site@example.org", "12/ab #?%"


class Provider:
    def __init__(self):
        self.delivered = []

    def check(self, server, session, envelope, mechanism, login):
        return AuthResult(success=tuple(login) == (USER.encode(), SECRET.encode()), handled=False)

    async def handle_DATA(self, server, session, envelope):
        is_encrypted = bool(server.transport.get_extra_info("ssl_object"))
        self.delivered.append((envelope.rcpt_tos, session.authenticated, is_encrypted))
        return "250 OK"


@pytest.mark.parametrize("scheme", ["smtps", "smtp+tls"])
def test_mail_is_sent_over_tls_after_a_login(new_site, program, tmp_path, scheme):
    certificate, key = tmp_path / "certificate", tmp_path / "key"
    request = "req -x509 -nodes -newkey rsa:2048 -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    run([program("openssl"), *request.split(), "-out", certificate, "-keyout", key])
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    # aiosmtpd counts only STARTTLS as TLS.
    implicit = {"ssl_context": context, "auth_require_tls": False}
    tls = implicit if scheme == "smtps" else {"tls_context": context, "require_starttls": True}
    provider, port = Provider(), free_port()
    server = Controller(
        provider, "127.0.0.1", port, ready_timeout=30, authenticator=provider.check, **tls
    )
    url = f"{scheme}://{quote(USER)}:{quote(SECRET, safe='')}@127.0.0.1:{port}"
    ada = Visitor(new_site(EMAIL_URL=url, SSL_CERT_FILE=str(certificate)).serve().url).sign_up()

    server.start()
    try:
        ada.post("/accounts/email/", {"email": "ada@example.org", "action_add": ""})
    finally:
        server.stop()

    assert provider.delivered == [(["ada@example.org"], True, True)]
