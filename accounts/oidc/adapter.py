"""Signs in, links or refuses someone who has come back from the provider."""

import logging
import time
from contextlib import suppress
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base import AuthProcess
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from requests import RequestException

from accounts import names
from accounts.models import Player
from accounts.oidc.protocol import Provider
from accounts.signing_in.proof import doubt_this_sign_in, note_proof
from plumbing.connections import give_back_the_connection

RECENT_SECONDS = 60
"""A sign-in at the provider is a proof if it was at most this long before the visit there."""
TURNED_AWAY_KEY = "turned_away"
"""In the session, so that the next try can be with another of the provider's accounts."""

_STATUS = {
    "down": 503,
    "faulty": 503,
    "expired": 400,
    **dict.fromkeys(["refused", "someone_else", "not_admitted", "unproven"], 403),
}

logger = logging.getLogger(__name__)


def trouble(request: HttpRequest, cause: str | Exception, onward: str | None) -> HttpResponse:
    """The page that says what went wrong. The operator learns why from the log."""
    if isinstance(cause, Exception):
        detail = f" {cause.__cause__!r}" if cause.__cause__ else ""
        logger.error("The provider at THREEFALL_OIDC_URL failed: %.600s%.300s", cause, detail)
        cause = "down" if isinstance(cause, RequestException) else "faulty"
    context = {"cause": cause, "onward": onward}
    return render(request, "oidc/trouble.html", context, status=_STATUS[cause])


class Adapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def get_provider(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Provider:
        """Always the configured provider, and never one from allauth's table."""
        if not settings.OIDC:  # allauth then drops a sign-in that was begun before a restart.
            raise ValueError("The site has no provider.")
        return Provider(request)

    def get_requests_session(self) -> Any:
        give_back_the_connection()
        return super().get_requests_session()

    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        """`pre_social_login` has turned away those who are not admitted."""
        return True

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return reverse("account")

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.token = None  # During a second step, these would wait in the session.
        sociallogin.state.pop("id_token", None)
        state, answer = sociallogin.state, sociallogin.state.pop("answer")
        away_seconds = time.time() - (state["data"] or {}).get("left_at", time.time())
        is_proof = answer.seconds_since_sign_in <= away_seconds + RECENT_SECONDS

        def refuse(cause: str) -> NoReturn:
            raise ImmediateHttpResponse(trouble(request, cause, state.get("next")))

        if state["process"] == AuthProcess.REDIRECT:
            if sociallogin.user != request.user:
                refuse("someone_else")
            if not is_proof:
                refuse("unproven")
            note_proof(request)
        elif state["process"] == AuthProcess.LOGIN:
            if not (sociallogin.is_existing or answer.is_admitted):
                logger.warning(
                    "THREEFALL_OIDC_ALLOW refused someone with these domains and groups: %r",
                    answer.domains_and_groups,
                )
                request.session[TURNED_AWAY_KEY] = True
                refuse("not_admitted")
            if not is_proof:
                doubt_this_sign_in(request)

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Any:
        wish = sociallogin.account.extra_data["name"] or pgettext("a new player's name", "Player")
        player = sociallogin.user
        with transaction.atomic():
            for player.username in names.numbered(wish):
                if not Player.objects.named(player.username).exists():
                    # Someone else has taken the name meanwhile.
                    with suppress(IntegrityError), transaction.atomic():
                        player.save()
                        break
            sociallogin.save(request)
        messages.info(request, _("Your account is ready. Its name can be changed under Account."))
        return player

    def on_authentication_error(
        self, request: HttpRequest, provider: Provider, **details: Any
    ) -> NoReturn:
        state, said = details["extra_context"].get("state"), request.GET.get("error")
        cause: str | Exception
        if said == "access_denied":  # Not every provider sends the state back with it.
            cause = "refused"
        else:
            cause = (details["exception"] or ValueError(said)) if state else "expired"
        raise ImmediateHttpResponse(trouble(request, cause, (state or {}).get("next")))
