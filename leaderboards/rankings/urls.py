from django.urls import path

from leaderboards.flags import behind
from leaderboards.rankings import views

app_name = "rankings"
urlpatterns = behind(
    "RANKINGS",
    [
        path("", views.board, name="board"),
        path("join/", views.set_listed, {"listed": True}, name="join"),
        path("leave/", views.set_listed, {"listed": False}, name="leave"),
        path("rounds/<int:round_id>/", views.verdict, name="verdict"),
        path("<slug:game>/", views.board, name="board"),
        path("<slug:game>/<int:choice>/", views.board, name="board"),
    ],
)
