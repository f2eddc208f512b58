from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from accounts.signing_in.views import admin_sign_in
from config.web import words
from leaderboards.competitions.urls import at_the_root

urlpatterns = [
    path("", include("games.urls")),
    path("", include("identity.urls")),
    path("accounts/", include("accounts.urls")),
    path("rankings/", include("leaderboards.rankings.urls")),
    path("competitions/", include("leaderboards.competitions.urls")),
    *at_the_root,
    path("words/<catalogue:name>.js", words.catalogue, name="words"),
    path("admin/login/", admin_sign_in),
    path("admin/", admin.site.urls),
    path(
        ".well-known/change-password", RedirectView.as_view(pattern_name="account_change_password")
    ),
]

handler500 = "config.web.errors.server_error"
