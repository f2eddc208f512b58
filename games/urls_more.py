from django.urls import path

from games.views import history, lessons, replays, sharing

urlpatterns = [
    path("history/", history.history, name="history"),
    path("learn/<slug:game>/", lessons.lesson, name="lesson"),
    path("learn/<slug:game>/<int:step>/", lessons.attempt, name="lesson_attempt"),
    path("rounds/<int:round_id>/replay/", replays.replay_page, name="replay"),
    path("rounds/<int:round_id>/replay/<int:chunk>/", replays.turns, name="turns"),
    path("rounds/<int:round_id>/download/", replays.download, name="download"),
    path("rounds/<int:round_id>/share/", sharing.share, name="share"),
    path("watch/<slug:token>/", replays.watch, name="watch"),
    path("watch/<slug:token>/replay/", replays.replay_page, name="watch_replay"),
    path("watch/<slug:token>/replay/<int:chunk>/", replays.turns, name="watch_turns"),
    path("watch/<slug:token>/download/", replays.download, name="watch_download"),
]
