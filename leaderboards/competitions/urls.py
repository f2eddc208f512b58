from django.urls import path

from leaderboards.competitions.views import actions, dailies, hosts, index, joining, pages, replays
from leaderboards.flags import behind

app_name = "competitions"
urlpatterns = behind(
    "COMPETITIONS",
    [
        path("", index.index, name="index"),
        path("races/", index.new_race, name="new_race"),
        path("unlist/", dailies.unlist, name="unlist"),
        path("rounds/<int:round_id>/", dailies.place, name="place"),
        path("<slug:key>/", pages.competition, name="competition"),
        path("<slug:key>/projector/", pages.projector, name="projector"),
        path("<slug:key>/play/", actions.play, name="play"),
        path("<slug:key>/join/", actions.join, name="join"),
        path("<slug:key>/start/", actions.start, name="start"),
        path("<slug:key>/leave/", actions.leave, name="leave"),
        path("<slug:key>/lock/", actions.lock, name="lock"),
        path("<slug:key>/remove/", actions.remove, name="remove"),
        path("<slug:key>/readmit/", actions.readmit, name="readmit"),
        path("<slug:key>/cancel/", actions.cancel, name="cancel"),
        path("<slug:key>/rematch/", actions.rematch, name="rematch"),
        path("<slug:key>/entrants/", hosts.entrants, name="entrants"),
        path("<slug:key>/standings.csv", hosts.race_file, name="race_file"),
        path("<slug:key>/series.csv", hosts.series_file, name="series_file"),
        path("<slug:key>/places/<int:place>/", replays.of_a_place, name="of_a_place"),
        path("<slug:key>/replays/<int:round_id>/", replays.replay, name="replay"),
        path("<slug:key>/replays/<int:round_id>/<int:chunk>/", replays.replay, name="turns"),
    ],
)
at_the_root = behind("COMPETITIONS", [path("join/", joining.by_code, name="join")])
