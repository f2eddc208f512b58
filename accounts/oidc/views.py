"""Going to the provider and coming back. `config.web.middleware` queues these pages apart."""

from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.internal.statekit import get_states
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

from accounts.models import Player
from accounts.oidc.adapter import trouble
from accounts.oidc.protocol import Provider
from accounts.signing_in.proof import needs_proof
from accounts.signing_in.views import refuse_past_the_limit
from accounts.signing_in.ways import Ways, locked_ways

AFRESH = {"prompt": "login", "max_age": "0"}
"""Or the provider would vouch for whoever last used it in this browser."""


def sign_in(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST" or request.user.is_authenticated:
        return redirect("account_login")
    return _leave(request, AuthProcess.LOGIN, get_next_redirect_url(request))


@needs_proof
def link(request: HttpRequest, player: Player) -> HttpResponseBase:
    if Ways(player).links:
        return redirect("account")
    if request.method != "POST":
        return render(request, "oidc/link.html")
    return _leave(request, AuthProcess.CONNECT, None, **AFRESH)


@login_required
def prove(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        return redirect("account_reauthenticate")
    onward = get_next_redirect_url(request) or reverse("account")
    return _leave(request, AuthProcess.REDIRECT, onward, **AFRESH)


def _leave(request: HttpRequest, process: str, onward: str | None, **asks: str) -> HttpResponseBase:
    """By a page that moves on. Browsers hold every redirect after a form to the policy's
    `form-action`, and nobody can list the hosts that a provider will pass people through."""
    if refusal := refuse_past_the_limit(request):
        return refusal
    try:
        away = Provider(request).redirect(request, process, onward, auth_params=asks)
    except (OAuth2Error, RequestException) as error:
        return trouble(request, error, onward)
    return render(request, "oidc/leaving.html", {"target": away["Location"]})


@require_GET
@never_cache
def callback(request: HttpRequest) -> Any:
    conversation = Provider(request).get_oauth2_adapter(request)
    begun = get_states(request).get(request.GET.get("state"), [{}])[0]
    try:
        return OAuth2CallbackView.adapter_view(conversation)(request)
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
