"""The pages that ask for an authenticator: to sign in, as a second step, and as a proof."""

from typing import Any

from allauth.account.forms import ReauthenticateForm
from allauth.account.utils import passthrough_next_redirect_url
from allauth.account.views import ReauthenticateView
from allauth.mfa.base.views import AuthenticateView
from allauth.mfa.webauthn.views import LoginWebAuthnView
from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.allauth_internals import begin_authentication, get_pending_stage
from accounts.authenticators import forms
from accounts.signing_in import limits
from accounts.signing_in.proof import note_proof
from accounts.signing_in.views import counts_as_a_sign_in, one_at_a_time
from accounts.signing_in.ways import Ways


@require_POST
@counts_as_a_sign_in
def challenge(request: HttpRequest) -> HttpResponseBase:
    """A separate request from the sign-in page, because a challenge needs a session."""
    return JsonResponse(begin_authentication())


class SignInWithPasskey(LoginWebAuthnView):  # type: ignore[misc]
    form_class = forms.SignInWithPasskeyForm

    def get(self, request: HttpRequest) -> HttpResponse:
        return redirect(passthrough_next_redirect_url(request, reverse("account_login"), "next"))

    def form_invalid(self, form: Form) -> HttpResponse:
        messages.error(self.request, forms.REFUSED)
        return self.get(self.request)


class SecondStep(AuthenticateView):  # type: ignore[misc]
    form_class = forms.SecondStepCodeForm
    webauthn_form_class = forms.SecondStepPasskeyForm

    def dispatch(self, request: HttpRequest) -> Any:
        """After a rescue, allauth would redirect between this page and sign-in without end."""
        if stage := get_pending_stage(request):
            player = stage.login.user
            if not (player and player.is_active and Ways(player).has_second_step):
                return stage.abort()
        return super().dispatch(request)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        return {
            "ways": Ways(self.stage.login.user),
            "code_form": self.auth_form,
            "passkey_form": self.webauthn_form,
            "passkey_options": context["js_data"]["request_options"],
        }


class Proof(ReauthenticateView):  # type: ignore[misc]
    """Reauthentication by password, passkey or code. `accounts.oidc` handles the provider."""

    FORMS = {
        "password_form": ReauthenticateForm,
        "code_form": forms.ProofCodeForm,
        "passkey_form": forms.ProofPasskeyForm,
    }

    def get_form(self, form_class: Any = None) -> Any:
        """The form that was submitted, recognised by the name of its only field."""
        self.forms = {name: kind(user=self.request.user) for name, kind in self.FORMS.items()}
        sent = (name for name, form in self.forms.items() if form.fields.keys() & self.request.POST)
        name = next(sent, "password_form")
        self.forms[name] = self.FORMS[name](**self.get_form_kwargs())
        return self.forms[name]

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context, ways = super().get_context_data(**kwargs), Ways(self.request.user)
        options = ways.passkeys and begin_authentication(self.request.user)
        return {**context, **self.forms, "ways": ways, "passkey_options": options}

    def form_valid(self, form: Any) -> Any:
        if form is not self.forms["password_form"]:
            form.save()
        note_proof(self.request)
        return super().form_valid(form)

    def get_default_success_url(self) -> str:
        return reverse("account")


# One at a time, so that a code or a passkey's answer that is sent twice is accepted once.
sign_in = one_at_a_time(SignInWithPasskey.as_view())
second_step = one_at_a_time(SecondStep.as_view())
proof = limits.limited(limits.per_player(limits.PROOFS))(Proof.as_view())
