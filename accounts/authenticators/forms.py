from typing import Any

from allauth.core import context
from allauth.mfa.base import forms as codes
from allauth.mfa.totp import forms as totp
from allauth.mfa.webauthn import forms as webauthn
from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy, ngettext
from fido2.utils import websafe_decode, websafe_encode

from accounts.allauth_internals import SECRET_SESSION_KEY, parse_registration_response
from accounts.signing_in.limits import guessing_a_second_step
from accounts.signing_in.ways import Ways
from plumbing.text import normalised

MOST_PASSKEYS = 20
LONGEST_NAME = 60
LONGEST_CREDENTIAL = 16 * 1024
REFUSED = gettext_lazy("That passkey was not accepted. Try again, or use another way.")


class CredentialField(forms.JSONField):
    def to_python(self, value: Any) -> Any:
        if len(value or "") > LONGEST_CREDENTIAL:
            raise ValidationError(REFUSED)
        return super().to_python(value)


class PasskeyForm(forms.Form):
    """Replaces allauth's "wrong code" message, and catches malformed answers that it misses."""

    credential = CredentialField()

    def full_clean(self) -> None:
        try:
            super().full_clean()
        except (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError):
            self.add_error(None, ValidationError(REFUSED, "incorrect_code"))
        for name, errors in list(self.errors.as_data().items()):
            if errors[0].code in ("incorrect_code", "invalid", "required"):
                del self.errors[name]
                self.add_error("credential", REFUSED)


class AddPasskeyForm(PasskeyForm, webauthn.AddWebAuthnForm):  # type: ignore[misc]
    name = forms.CharField(required=False, max_length=LONGEST_NAME)

    def clean_credential(self) -> dict[str, Any]:
        """It is stored, so only what has been parsed is kept."""
        parsed = dict(parse_registration_response(self.cleaned_data["credential"]))
        return {key: parsed[key] for key in ("id", "rawId", "type", "response")}

    def clean(self) -> Any:
        if len(Ways(self.user).passkeys) >= MOST_PASSKEYS:
            refusal = ngettext(
                "An account can have %(count)d passkey. Remove one first.",
                "An account can have %(count)d passkeys. Remove one first.",
                MOST_PASSKEYS,
            )
            raise ValidationError(refusal % {"count": MOST_PASSKEYS})
        return super().clean()


class SignInWithPasskeyForm(PasskeyForm, webauthn.LoginWebAuthnForm):  # type: ignore[misc]
    def clean_credential(self) -> Any:
        """allauth expects the player's id without the site's mark. See the adapter."""
        answer = self.cleaned_data["credential"]["response"]
        player_id = websafe_decode(answer["userHandle"]).partition(b":")[0]
        answer["userHandle"] = websafe_encode(player_id)
        return super().clean_credential()


class _Guess(forms.Form):
    """For allauth's forms that check a player's code or passkey. Wrong ones are rate-limited."""

    user: Any

    def clean_code(self) -> Any:
        self.cleaned_data["code"] = "".join(normalised(self.cleaned_data["code"]).split())
        with guessing_a_second_step(context.request, self.user.pk):
            return super().clean_code()  # type: ignore[misc]

    def clean_credential(self) -> Any:
        with guessing_a_second_step(context.request, self.user.pk):
            return super().clean_credential()  # type: ignore[misc]


class SecondStepCodeForm(_Guess, codes.AuthenticateForm):  # type: ignore[misc]
    pass


class ProofCodeForm(_Guess, codes.ReauthenticateForm):  # type: ignore[misc]
    pass


class SecondStepPasskeyForm(_Guess, PasskeyForm, webauthn.AuthenticateWebAuthnForm):  # type: ignore[misc]
    pass


class ProofPasskeyForm(_Guess, PasskeyForm, webauthn.ReauthenticateWebAuthnForm):  # type: ignore[misc]
    pass


class AddAppForm(_Guess, totp.ActivateTOTPForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """Keeps the key across a reload, as a phone may drop the page during a switch of apps."""
        session = context.request.session
        shown = session.get(SECRET_SESSION_KEY)
        super().__init__(*args, **kwargs)
        if shown:
            self.secret = session[SECRET_SESSION_KEY] = shown
