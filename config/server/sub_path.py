"""A site under a path of its host, which it may share with others."""

import re
from collections.abc import Awaitable

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from accounts import languages
from config.server.origins import Application, Message, Receive, Send, refuse

PROBES = ("/healthz", "/metrics")
"""Monitors and containers ask a process directly, and know of no path."""

Headers = list[tuple[bytes, bytes]]


def under_the_sub_path(inner: Application) -> Application:
    if not (root := settings.SUB_PATH):
        return inner

    def application(scope: Message, receive: Receive, send: Send) -> Awaitable[None]:
        is_page = scope["type"] == "http"
        if is_page and scope["path"].removesuffix("/") in PROBES:
            return inner(scope, receive, send)
        if not scope["path"].startswith(f"{root}/"):
            return _elsewhere(scope, send) if is_page else refuse(scope, receive, send)

        def answer(message: Message) -> Awaitable[None]:
            if "headers" in message:
                message["headers"] = _with_own_cookies(message["headers"], root)
            return send(message)

        scope = scope | {"root_path": root, "headers": _with_nearest_cookies(scope["headers"])}
        return inner(scope, receive, answer if is_page else send)

    return application


def _with_own_cookies(headers: Headers, root: str) -> Headers:
    """Some of Django's cookies have no setting for their path."""
    own = f"; Path={root}/".encode()
    return [
        (name, re.sub(rb"; Path=/(?=;|$)", own, value) if name.lower() == b"set-cookie" else value)
        for name, value in headers
    ]


def _with_nearest_cookies(headers: Headers) -> Headers:
    """Keeps the first of two cookies with one name, which is ours. Django would take the last."""
    nearest: dict[bytes, bytes] = {}
    for cookie in b";".join(value for name, value in headers if name == b"cookie").split(b";"):
        nearest.setdefault(cookie.partition(b"=")[0].strip(), cookie.strip())
    others = [header for header in headers if header[0] != b"cookie"]
    return [*others, (b"cookie", b"; ".join(nearest.values()))]


async def _elsewhere(scope: Message, send: Send) -> None:
    """Answers 404, because a redirect would loop behind a proxy that strips the path."""
    home = f"{settings.PUBLIC_URL}{settings.SUB_PATH}/"
    with translation.override(languages.asked_in(scope["headers"])):
        text = _("This site is at %(address)s. A proxy must pass that path on unchanged.")
    status, headers = 404, [(b"content-type", b"text/plain; charset=utf-8")]
    if scope["path"] == settings.SUB_PATH:
        status, headers = 301, [*headers, (b"location", home.encode())]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": (text % {"address": home}).encode()})
