from django.urls import re_path

from games.live.round_socket import RoundSocket

websocket_urlpatterns = [
    re_path(r"^ws/rounds/(?P<id>[0-9]{1,18})/$", RoundSocket.as_asgi()),
    re_path(r"^ws/watch/(?P<token>[A-Za-z0-9_-]{1,32})/$", RoundSocket.as_asgi()),
]
