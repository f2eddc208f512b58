"""The visitor's real IP address, scheme and host name, behind a proxy."""

import hashlib
import logging
from collections.abc import Awaitable
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from django.conf import settings
from django.http import parse_cookie

from config.server.origins import Application, Message, Receive, Send

PRIVATE = [ip_network(n) for n in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")]

logger = logging.getLogger(__name__)


def behind_trusted_proxies(inner: Application) -> Application:
    def application(scope: Message, receive: Receive, send: Send) -> Awaitable[None]:
        # Daphne takes the root path from a header, whoever sends it.
        scope = scope | {"root_path": ""} | _forwarded(scope)
        return inner(scope | _past_a_gateway(scope), receive, send)

    return application


def _forwarded(scope: Message) -> Message:
    """The keys of the scope that a proxy has hidden."""
    peer = _address(scope["client"][0]) if scope.get("client") else None
    hops = _values(scope, b"x-forwarded-for")
    if not peer or not _is_trusted(peer):
        if hops:
            _warn_once(peer)
        return {}

    # Each proxy appends its peer. Anything left of the first untrusted entry may be forged.
    client = peer
    while hops and _is_trusted(client) and (earlier := _address(hops.pop())):
        client = earlier

    public = urlsplit(settings.PUBLIC_URL)
    schemes = _values(scope, b"x-forwarded-proto") or [public.scheme]
    plain = "http" if scope["type"] == "http" else "ws"
    headers = scope["headers"]
    hosts = _values(scope, b"x-forwarded-host") or _values(scope, b"host") or [""]
    host = public.netloc if public.netloc and _stands_for(hosts[-1], public.netloc) else hosts[-1]
    return {
        "client": [str(client), scope["client"][1]],
        "scheme": plain + "s" if schemes[-1].lower() in ("https", "wss") else plain,
        "headers": [(b"host", host.encode("latin-1")), *(h for h in headers if h[0] != b"host")],
    }


def _past_a_gateway(scope: Message) -> Message:
    """Gives each browser a stand-in IP address, if Docker has hidden the real one.

    Over IPv6 and on Docker Desktop, all visitors appear as Docker's gateway, so one of them could
    use up everyone's rate limits. The stand-in is derived from the CSRF cookie.
    """
    client = _address(scope["client"][0]) if scope.get("client") else None
    if not client or not _is_a_gateway(client):
        return {}
    cookies = b";".join(value for name, value in scope["headers"] if name == b"cookie")
    if not (browser := parse_cookie(cookies.decode("latin-1")).get(settings.CSRF_COOKIE_NAME)):
        return {}
    _warn_of_gateway_once(client)
    network = b"\xfd" + hashlib.sha256(browser.encode()).digest()[:7]  # Limits count by /64.
    made_up = str(IPv6Address(network + bytes(8)))
    return {"client": [made_up, scope["client"][1]], "address_is_made_up": True}


def _stands_for(host: str, public: str) -> bool:
    """Whether a Host header means our host. Proxies drop the port, or name their upstream."""
    name = _without_port(host).lower()
    return name == _without_port(public) or "." not in name or bool(_address(name))


def _values(scope: Message, header: bytes) -> list[str]:
    lines = (value.decode("latin-1") for name, value in scope["headers"] if name == header)
    return [item.strip() for line in lines for item in line.split(",")]


def _without_port(host: str) -> str:
    if host.startswith("["):
        return host[1:].partition("]")[0]
    return host.partition(":")[0] if host.count(":") == 1 else host


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(_without_port(text).partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_a_gateway(address: IPv4Address | IPv6Address) -> bool:
    """The first IP address of a private network is its gateway, and never a visitor's device."""
    is_first = int(address) % (2**8 if address.version == 4 else 2**64) == 1
    return is_first and any(address in network for network in PRIVATE)


def _is_trusted(address: IPv4Address | IPv6Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


@lru_cache(maxsize=1000)
def _warn_once(peer: object) -> None:
    logger.warning("Ignoring forwarding headers from %s, not in THREEFALL_TRUSTED_PROXIES.", peer)


@lru_cache(maxsize=1000)
def _warn_of_gateway_once(gateway: object) -> None:
    logger.warning("The gateway %s hides its visitors, so their limits are by browser.", gateway)
