from django.urls import include, path

from games.views import home, rounds

urlpatterns = [
    path("", home.home, name="home"),
    path("manifest.webmanifest", home.manifest, name="manifest"),
    path("help/<slug:game>/", home.how_to_play, name="help"),
    path("rounds/", rounds.new_round, name="new_round"),
    path("rounds/<int:round_id>/", rounds.round_page, name="round"),
    path("rounds/<int:round_id>/settings/", rounds.round_settings, name="round_settings"),
    path("rounds/<int:round_id>/result/", rounds.round_result, name="round_result"),
    path("", include("games.urls_more")),
]
