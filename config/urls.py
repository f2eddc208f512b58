from django.contrib import admin
from django.urls import include, path

from accounts.entrance import one_at_a_time

urlpatterns = [
    path("", include("games.urls")),
    path("accounts/", include("accounts.urls")),
    path("rankings/", include("leaderboards.rankings.urls")),
    path("competitions/", include("leaderboards.competitions.urls")),
    path("admin/login/", one_at_a_time(admin.site.login)),
    path("admin/", admin.site.urls),
]
