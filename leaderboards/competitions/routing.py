from django.urls import re_path

from leaderboards.competitions.standings_socket import StandingsSocket

websocket_urlpatterns = [
    re_path(
        r"^ws/competitions/(?P<key>[a-z0-9-]{1,50})/(?P<track>track/)?$", StandingsSocket.as_asgi()
    )
]
