from django.urls import path

from games.views import home, rounds

urlpatterns = [
    path("", home.home, name="home"),
    path("rounds/", rounds.new_round, name="new_round"),
    path("rounds/<int:round_id>/", rounds.round_page, name="round"),
]
