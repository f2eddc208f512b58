"""The ASGI application: Django for pages, Channels for sockets."""

import os
from typing import Any

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.sessions import CookieMiddleware
from django.core.asgi import get_asgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
pages: Any = get_asgi_application()

# These need the apps that the line above has loaded.
from django.urls import re_path  # noqa: E402

from config.database import sqlite  # noqa: E402
from config.server.forwarding import behind_trusted_proxies  # noqa: E402
from config.server.origins import own_origin_only, refuse  # noqa: E402
from config.server.posts import finishing_posts  # noqa: E402
from config.server.sub_path import under_the_sub_path  # noqa: E402
from games.live import routing as rounds  # noqa: E402
from leaderboards.competitions import routing as competitions  # noqa: E402
from plumbing import timeouts  # noqa: E402

sqlite.refuse_if_unusable()
timeouts.limit_this_process()

nowhere = re_path("", refuse)  # type: ignore[arg-type]
sockets = URLRouter([*rounds.websocket_urlpatterns, *competitions.websocket_urlpatterns, nowhere])
by_protocol = {
    "http": finishing_posts(pages),
    "websocket": own_origin_only(CookieMiddleware(sockets)),
}
application = behind_trusted_proxies(under_the_sub_path(ProtocolTypeRouter(by_protocol)))
