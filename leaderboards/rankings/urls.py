from django.urls import path

from leaderboards.flags import behind
from leaderboards.rankings import views

app_name = "rankings"
urlpatterns = behind(
    "RANKINGS",
    [
        path("", views.table, name="table"),
        path("join/", views.set_listed, {"listed": True}, name="join"),
        path("leave/", views.set_listed, {"listed": False}, name="leave"),
        path("rounds/<int:round_id>/", views.verdict, name="verdict"),
        path("<slug:game>/", views.table, name="table"),
        path("<slug:game>/<int:choice>/", views.table, name="table"),
    ],
)
