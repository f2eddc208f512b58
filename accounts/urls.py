"""allauth's pages keep their addresses and names. Those that the site has no use for are absent."""

from allauth.account import views as allauth
from django.conf import settings
from django.urls import path, re_path

from accounts import views
from accounts.signing_in.views import sign_in, sign_up

urlpatterns = [
    path("", views.account, name="account"),
    path("preferences/", views.set_preferences, name="preferences"),
    path("sign-out-elsewhere/", views.sign_out_elsewhere, name="sign_out_elsewhere"),
    path("download/", views.download, name="account_download"),
    path("delete/", views.delete, name="account_delete"),
    path("signup/", sign_up, name="account_signup"),
    path("login/", sign_in, name="account_login"),
    path("logout/", allauth.logout, name="account_logout"),
    path("inactive/", allauth.account_inactive, name="account_inactive"),
    path("password/change/", allauth.password_change, name="account_change_password"),
]

if settings.MAIL:
    urlpatterns += [
        path("email/", views.email, name="account_email"),
        path("reauthenticate/", allauth.reauthenticate, name="account_reauthenticate"),
        re_path(
            r"^confirm-email/(?P<key>[-:\w]+)/$",
            allauth.confirm_email,
            name="account_confirm_email",
        ),
        path("password/reset/", allauth.password_reset, name="account_reset_password"),
        path(
            "password/reset/done/", allauth.password_reset_done, name="account_reset_password_done"
        ),
        re_path(
            r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
            allauth.password_reset_from_key,
            name="account_reset_password_from_key",
        ),
    ]
