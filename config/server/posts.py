"""Finishing a post whose sender has gone."""

import asyncio
from collections.abc import Awaitable, Callable

from config.server.origins import Application, Message, Receive, Send


def finishing_posts(inner: Callable[..., Awaitable[None]]) -> Application:
    """Finishes a POST whose connection has closed, as after a double click.

    Django would cancel it.
    """

    def application(scope: Message, receive: Receive, send: Send) -> Awaitable[None]:
        if scope["method"] != "POST":
            return inner(scope, receive, send)
        answering, is_whole = asyncio.Event(), False

        async def receive_patiently() -> Message:
            nonlocal is_whole
            if is_whole:
                await answering.wait()
            message = await receive()
            is_whole = not message.get("more_body")
            return message

        async def answer(message: Message) -> None:
            answering.set()
            await send(message)

        return inner(scope, receive_patiently, answer)

    return application
