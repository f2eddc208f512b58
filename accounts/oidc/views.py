"""Going to the provider and coming back. `config.web.middleware` queues these pages apart."""

import time
from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET
from requests import RequestException

from accounts.allauth_internals import get_states
from accounts.models import Player
from accounts.oidc.adapter import TURNED_AWAY_KEY, trouble
from accounts.oidc.protocol import Provider
from accounts.signing_in import known_browsers
from accounts.signing_in.proof import needs_proof
from accounts.signing_in.views import counts_as_a_sign_in
from accounts.signing_in.ways import Ways, locked_ways

PROMPT_REFUSALS = ("invalid_request", "login_required", "account_selection_required")


def sign_in(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST" or request.user.is_authenticated:
        return redirect("account_login")
    # Whoever signed out here is still signed in there, and may have left the computer since.
    afresh = known_browsers.has_had_a_sign_in(request) or TURNED_AWAY_KEY in request.session
    return _leave(request, AuthProcess.LOGIN, get_next_redirect_url(request), afresh)


@needs_proof
def link(request: HttpRequest, player: Player) -> HttpResponseBase:
    if Ways(player).links:
        return redirect("account")
    if request.method != "POST":
        return render(request, "oidc/link.html")
    return _leave(request, AuthProcess.CONNECT, None, afresh=True)


@login_required
def prove(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        return redirect("account_reauthenticate")
    onward = get_next_redirect_url(request) or reverse("account")
    return _leave(request, AuthProcess.REDIRECT, onward, afresh=True)


@counts_as_a_sign_in
def _leave(
    request: HttpRequest, process: str, onward: str | None, afresh: bool, refused: int = 0
) -> HttpResponseBase:
    """Sends the browser to the provider, through a page that refreshes.

    A redirect after a form is subject to the CSP's `form-action`, and the provider may use any
    hosts. With `afresh`, it asks the provider to check who is there, with the best prompt that has
    not been `refused`.
    """
    provider = Provider(request)
    try:
        prompts = provider.conversation.prompts()[refused:] if afresh else []
        asks = {"prompt": prompts[0]} if prompts else {}
        if afresh and not refused:
            asks["max_age"] = "0"  # This obliges the provider to send `auth_time`.
        data = {"left_at": time.time(), "prompt": asks.get("prompt"), "refused": refused}
        scopes = provider.conversation.scopes()
        away = provider.redirect(request, process, onward, data, auth_params=asks, scope=scopes)
    except (OAuth2Error, RequestException) as error:
        return trouble(request, error, onward)
    return render(request, "oidc/leaving.html", {"target": away["Location"]})


@require_GET
@never_cache
def callback(request: HttpRequest) -> Any:
    begun = get_states(request).get(request.GET.get("state"), [{}])[0]
    if (
        (asked := begun.get("data"))
        and asked["prompt"]
        and request.GET.get("error") in PROMPT_REFUSALS
    ):
        return _leave(request, begun["process"], begun.get("next"), True, asked["refused"] + 1)
    try:
        return OAuth2CallbackView.adapter_view(Provider(request).conversation)(request)
    except (OAuth2Error, RequestException) as error:
        return trouble(request, error, begun.get("next"))
    except IntegrityError:  # The same person's other tab was first.
        return trouble(request, "expired", begun.get("next"))


@needs_proof
def unlink(request: HttpRequest, player: Player) -> HttpResponseBase:
    if request.method == "POST":
        with locked_ways(player) as ways:
            if ways.links and ways.remain_without(*ways.links):
                for each in ways.links:
                    each.delete()
                messages.success(request, _("Single sign-on is unlinked."))
    if not (ways := Ways(player)).links:
        return redirect("account")
    return render(request, "oidc/unlink.html", {"can_go": ways.remain_without(*ways.links)})
