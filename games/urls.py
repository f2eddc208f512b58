from django.urls import path

from games.views import history, home, lessons, picker, replays, review, rounds, sharing

urlpatterns = [
    path("", home.home, name="home"),
    path("manifest.webmanifest", home.manifest, name="manifest"),
    path("help/<slug:game>/", home.how_to_play, name="help"),
    path("levels/<slug:game>/", picker.levels, name="levels"),
    path("rounds/", rounds.new_round, name="new_round"),
    path("rounds/<int:round_id>/", rounds.round_page, name="round"),
    path("rounds/<int:round_id>/settings/", rounds.round_settings, name="round_settings"),
    path("rounds/<int:round_id>/result/", rounds.round_result, name="round_result"),
    path("rounds/<int:round_id>/menu/", rounds.round_menu, name="round_menu"),
    path("rounds/<int:round_id>/review/", review.review_page, name="review"),
    path("rounds/<int:round_id>/practice/", review.practise, name="practice"),
    path("history/", history.history, name="history"),
    path("learn/<slug:game>/", lessons.lesson, name="lesson"),
    path("learn/<slug:game>/<int:step>/", lessons.attempt, name="lesson_attempt"),
    path("learn/<slug:game>/<slug:topic>/", lessons.lesson, name="lesson"),
    path("learn/<slug:game>/<slug:topic>/<int:step>/", lessons.attempt, name="lesson_attempt"),
    path("rounds/<int:round_id>/replay/", replays.replay_page, name="replay"),
    path("rounds/<int:round_id>/replay/<int:chunk>/", replays.turns, name="turns"),
    path("rounds/<int:round_id>/download/", replays.download, name="download"),
    path("rounds/<int:round_id>/share/", sharing.share, name="share"),
    path("watch/<slug:token>/", replays.watch, name="watch"),
    path("watch/<slug:token>/replay/", replays.replay_page, name="watch_replay"),
    path("watch/<slug:token>/replay/<int:chunk>/", replays.turns, name="watch_turns"),
    path("watch/<slug:token>/download/", replays.download, name="watch_download"),
]
