from django.urls import path

from leaderboards.competitions import views
from leaderboards.flags import behind

app_name = "competitions"
urlpatterns = behind(
    "COMPETITIONS",
    [
        path("", views.index, name="index"),
        path("races/", views.new_race, name="new_race"),
        path("unlist/", views.unlist, name="unlist"),
        path("rounds/<int:round_id>/", views.place, name="place"),
        path("<slug:key>/", views.competition, name="competition"),
        path("<slug:key>/play/", views.play, name="play"),
        path("<slug:key>/join/", views.join, name="join"),
        path("<slug:key>/start/", views.start, name="start"),
        path("<slug:key>/leave/", views.leave, name="leave"),
        path("<slug:key>/projector/", views.projector, name="projector"),
        path("<slug:key>/entrants/", views.entrants, name="entrants"),
        path("<slug:key>/remove/", views.remove, name="remove"),
        path("<slug:key>/readmit/", views.readmit, name="readmit"),
        path("<slug:key>/cancel/", views.cancel, name="cancel"),
        path("<slug:key>/rematch/", views.rematch, name="rematch"),
    ],
)
