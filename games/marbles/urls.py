from django.urls import path

from games.marbles.levels.editor import for_players

urlpatterns = [
    path("new/", for_players.editor, name="editor"),
    path("new/inspect/", for_players.inspect, name="inspect"),
    path("new/check/", for_players.check, name="check"),
]
