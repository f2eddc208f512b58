from ipaddress import ip_network

import pytest
from django.test import Client

from accounts.signing_in import limits
from config.server.forwarding import behind_trusted_proxies
from tests.support.limits import leave_uses

pytestmark = pytest.mark.once


@pytest.fixture
def seen(settings):
    """The client, scheme and host that the application is given."""
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.0/8"), ip_network("10.0.0.0/24")]

    def ask(peer, *lines, kind="http"):
        headers = [tuple(line.encode().split(b": ")) for line in lines]
        scope = {"type": kind, "client": [peer, 1], "scheme": "http", "headers": headers}
        given = behind_trusted_proxies(lambda scope, *_: scope)(scope, None, None)
        return (
            given["client"][0],
            given["scheme"],
            dict(given["headers"]).get(b"host", b"").decode(),
        )

    return ask


@pytest.mark.parametrize(
    ("forwarded", "client"),
    [
        ("203.0.113.7", "203.0.113.7"),
        ("198.51.100.1, 203.0.113.7", "203.0.113.7"),
        ("198.51.100.1, 203.0.113.7, 10.0.0.5", "203.0.113.7"),
        ("10.0.0.9, 10.0.0.5", "10.0.0.9"),
        ("203.0.113.7:4711", "203.0.113.7"),
        ("[2001:db8::1]:4711", "2001:db8::1"),
        ("::ffff:203.0.113.7", "203.0.113.7"),
        ("198.51.100.1, nonsense", "127.0.0.1"),
        ("", "127.0.0.1"),
    ],
)
def test_the_client_is_the_rightmost_address_that_is_not_trusted(seen, forwarded, client):
    assert seen("127.0.0.1", f"x-forwarded-for: {forwarded}")[0] == client


def test_a_line_that_the_proxy_added_counts_before_the_clients_own(seen):
    lines = "x-forwarded-for: 198.51.100.1", "x-forwarded-for: 203.0.113.7"
    assert seen("::ffff:127.0.0.1", *lines)[0] == "203.0.113.7"


def test_a_strangers_headers_count_for_nothing_and_the_log_says_so(seen, caplog):
    lines = "x-forwarded-for: 10.0.0.1", "x-forwarded-proto: https", "x-forwarded-host: b"
    assert seen("192.0.2.44", "host: a", *lines) == ("192.0.2.44", "http", "a")
    assert "192.0.2.44, not in THREEFALL_TRUSTED_PROXIES" in caplog.text


def test_sockets_are_treated_as_pages_are(seen):
    lines = "x-forwarded-for: 203.0.113.7", "x-forwarded-proto: https", "x-forwarded-host: b"
    assert seen("10.0.0.5", "host: a", *lines, kind="websocket") == ("203.0.113.7", "wss", "b")


@pytest.mark.parametrize("host", ["play.example", "PLAY.example:443", "127.0.0.1:8000", "upstream"])
def test_the_public_address_stands_in_for_what_the_proxy_left_out(seen, settings, host):
    settings.PUBLIC_URL = "https://play.example:8443"
    assert seen("127.0.0.1", f"host: {host}")[1:] == ("https", "play.example:8443")


def test_it_does_not_stand_in_for_another_domain_or_for_plain_http(seen, settings):
    settings.PUBLIC_URL = "https://play.example:8443"
    lines = "host: other.example", "x-forwarded-proto: http"
    assert seen("127.0.0.1", *lines)[1:] == ("http", "other.example")


@pytest.mark.parametrize("gateway", ["172.18.0.1", "192.168.65.1", "fd12:3456::1"])
def test_browsers_that_a_gateway_hides_get_an_address_each(seen, gateway):
    def address(cookie):
        return seen("127.0.0.1", f"x-forwarded-for: {gateway}", f"cookie: {cookie}")[0]

    assert address("csrftoken=a") == address("theme=dark; csrftoken=a") != address("csrftoken=b")
    assert address("theme=dark") == gateway


@pytest.mark.parametrize("client", ["127.0.0.1", "203.0.113.1", "192.168.1.20", "fd12::701"])
def test_nobody_else_gets_a_new_address_with_a_new_cookie(seen, client):
    assert seen(client, "cookie: csrftoken=a")[0] == client


def test_one_visitor_behind_dockers_gateway_cannot_lock_the_others_out(seen, db, settings, caplog):
    first = seen("172.19.0.1", "cookie: csrftoken=a")[0]
    leave_uses(2, limits.SIGN_UPS.of_ip(first))

    def sign_up(browser):
        address = seen("172.19.0.1", f"cookie: csrftoken={browser}")[0]
        return Client(REMOTE_ADDR=address).post("/accounts/signup/").status_code

    assert [sign_up(browser) for browser in "aaab"] == [200, 200, 429, 200]
    assert caplog.text.count("The gateway 172.19.0.1 hides its visitors") == 1
