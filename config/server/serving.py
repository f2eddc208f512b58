"""Starting Daphne, with this folder's bounds on what one client can make it hold."""

import asyncio
import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

if sys.platform != "win32":
    import resource

    import uvloop

    # Each socket is a file, and the usual soft limit is 1,024.
    with suppress(ValueError):
        resource.setrlimit(
            resource.RLIMIT_NOFILE, 2 * resource.getrlimit(resource.RLIMIT_NOFILE)[1:]
        )
    # Daphne makes its event loop when it is imported.
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())

from daphne.server import twisted_loop

from config.server.on_daphne import BoundedServer
from config.server.origins import Application
from games.rounds import limits
from plumbing import notices


def serve(application: Application, host: str, port: int, ready: Callable[[], Any]) -> bool:
    """Serves until it is stopped. False if it could not listen on that port."""
    notices.send_from(twisted_loop)

    interface = host.replace(":", r"\:")
    server = BoundedServer(
        application,
        endpoints=[f"tcp:port={port}:interface={interface}:backlog=4096"],
        websocket_max_message_size=limits.FRAME_BYTES,
        websocket_max_frame_size=limits.FRAME_BYTES,
        websocket_handshake_timeout=20,
        application_close_timeout=60,  # A post is finished even if its sender has gone.
    )
    # A full collection stops every socket for as long as it takes to visit every object. So leave
    # out what start-up made, and collect less often: a move leaves no cycles behind.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    # The event loop gives up the interpreter's lock at every read and write, and by default waits
    # 5 ms to get it back from a thread that is rendering a page.
    sys.setswitchinterval(0.0005)
    return server.serve(ready)
