"""Who may open a socket at all."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Message, Receive, Send], Awaitable[None]]


async def refuse(scope: Message, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close"})


def own_origin_only(inner: Application) -> Application:
    """Refuses a socket from another origin, to which a browser would attach our cookies.

    Channels' validator ignores the scheme and the port. A client that sends no origin is not a
    browser, so it is let in.
    """

    def application(scope: Message, receive: Receive, send: Send) -> Awaitable[None]:
        headers = {name: value.decode("latin-1") for name, value in scope["headers"]}
        host = headers.get(b"host", "")
        own = (
            [settings.PUBLIC_URL] if settings.PUBLIC_URL else [f"http://{host}", f"https://{host}"]
        )
        return (inner if headers.get(b"origin", own[0]) in own else refuse)(scope, receive, send)

    return application
