"""The pages on which a player adds and removes authenticators."""

from typing import Any

from allauth.mfa.totp.views import ActivateTOTPView
from allauth.mfa.webauthn.views import AddWebAuthnView
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.allauth_internals import (
    begin_registration,
    delete_and_cleanup,
    generate_recovery_codes,
)
from accounts.authenticators import forms
from accounts.models import Player
from accounts.signing_in.proof import needs_proof
from accounts.signing_in.ways import Ways, locked_ways, passkeys_work


class _LeadsToNewCodes:
    did_generate_recovery_codes: bool

    def get_success_url(self) -> str:
        return reverse("recovery_codes" if self.did_generate_recovery_codes else "account")


class AddPasskey(_LeadsToNewCodes, AddWebAuthnView):  # type: ignore[misc]
    form_class = forms.AddPasskeyForm
    template_name = "mfa/add_passkey.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """Only keys that can sign in by themselves, where allauth would offer a choice."""
        return {
            "form": kwargs.get("form") or self.get_form(),
            "passkey_options": begin_registration(self.request.user, passwordless=True),
        }


class AddApp(_LeadsToNewCodes, ActivateTOTPView):  # type: ignore[misc]
    form_class = forms.AddAppForm
    template_name = "mfa/add_app.html"


@needs_proof
def add_passkey(request: HttpRequest, player: Player) -> Any:
    return AddPasskey.as_view()(request) if passkeys_work(request) else redirect("account")


@needs_proof
def add_app(request: HttpRequest, player: Player) -> Any:
    return redirect("account") if Ways(player).app else AddApp.as_view()(request)


@needs_proof
def remove(request: HttpRequest, player: Player, authenticator_id: int) -> HttpResponseBase:
    if request.method == "POST":
        with locked_ways(player) as ways:
            if (chosen := _find(ways, authenticator_id)) and _can_go(ways, chosen):
                delete_and_cleanup(request, chosen)
                done = _("The passkey is removed."), _("The authenticator app is removed.")
                messages.success(request, done[chosen.type == chosen.Type.TOTP])
    ways = Ways(player)
    if not (chosen := _find(ways, authenticator_id)):
        return redirect("account")
    context = {"chosen": chosen, "is_app": chosen == ways.app, "can_go": _can_go(ways, chosen)}
    return render(request, "mfa/remove.html", context)


def _find(ways: Ways, authenticator_id: int) -> Any:
    return next((a for a in (ways.app, *ways.passkeys) if a and a.pk == authenticator_id), None)


def _can_go(ways: Ways, authenticator: Any) -> bool:
    return authenticator == ways.app or ways.remain_without(authenticator)


@needs_proof
def recovery_codes(request: HttpRequest, player: Player) -> HttpResponse:
    if not (ways := Ways(player)).has_second_step:
        return redirect("account")
    if request.method == "POST":
        generate_recovery_codes(request)
        return redirect("recovery_codes")
    codes = ways.recovery_codes
    return render(request, "mfa/recovery_codes.html", {"codes": codes, "file": "\n".join(codes)})
