from django.urls import re_path

from leaderboards.competitions.standings_socket import StandingsConsumer

websocket_urlpatterns = [
    re_path(r"^ws/competitions/(?P<key>[a-z0-9-]{1,50})/$", StandingsConsumer.as_asgi())
]
