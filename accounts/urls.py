"""allauth's pages keep their URLs and names. Those that the site does not need are left out."""

from typing import Any

from allauth.account import views as allauth
from django.conf import settings
from django.http import Http404, HttpRequest
from django.urls import path, re_path
from django.utils.module_loading import import_string

from accounts import views
from accounts.signing_in.views import sign_in, sign_up, sign_up_invited
from plumbing.types import View


def _late(name: str) -> View:
    """Imports the view on first use, so that start-up does not wait for its libraries."""

    def view(request: HttpRequest, **parts: Any) -> Any:
        if name.startswith("oidc.") and not settings.OIDC:
            raise Http404
        return import_string(f"accounts.{name}")(request, **parts)

    return view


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
    path("password/change/", views.change_password, name="account_change_password"),
    path("password/set/", views.set_password, name="account_set_password"),
    path("name/", views.rename, name="account_rename"),
    path("invitation/<slug:token>/", sign_up_invited, name="account_invitation"),
    path("reauthenticate/", _late("authenticators.asking.proof"), name="account_reauthenticate"),
    path("2fa/authenticate/", _late("authenticators.asking.second_step"), name="mfa_authenticate"),
    path("2fa/app/", _late("authenticators.managing.add_app"), name="add_app"),
    path("2fa/codes/", _late("authenticators.managing.recovery_codes"), name="recovery_codes"),
    path(
        "2fa/<int:authenticator_id>/remove/",
        _late("authenticators.managing.remove"),
        name="remove_authenticator",
    ),
    path("passkeys/new/", _late("authenticators.managing.add_passkey"), name="passkey_add"),
    path("passkeys/challenge/", _late("authenticators.asking.challenge"), name="passkey_challenge"),
    path("passkeys/login/", _late("authenticators.asking.sign_in"), name="passkey_sign_in"),
    path("oidc/", _late("oidc.views.sign_in"), name="oidc_sign_in"),
    path("oidc/link/", _late("oidc.views.link"), name="oidc_link"),
    path("oidc/prove/", _late("oidc.views.prove"), name="oidc_prove"),
    path("oidc/callback/", _late("oidc.views.callback"), name="oidc_callback"),
    path("unlink/", _late("oidc.views.unlink"), name="account_unlink"),
]

if settings.MAIL:
    urlpatterns += [
        path("email/", views.email, name="account_email"),
        re_path(
            r"^confirm-email/(?P<key>[-:\w]+)/$",
            allauth.confirm_email,
            name="account_confirm_email",
        ),
        path("password/reset/", views.ask_for_a_reset, name="account_reset_password"),
        path(
            "password/reset/done/", allauth.password_reset_done, name="account_reset_password_done"
        ),
        re_path(
            r"^password/reset/key/(?P<uidb36>[0-9A-Za-z]+)-(?P<key>.+)/$",
            views.reset_password,
            name="account_reset_password_from_key",
        ),
    ]
