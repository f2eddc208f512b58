"""Where Threefall departs from allauth's defaults."""

import logging
from email.utils import parseaddr, quote
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts import names
from accounts.models import Player
from accounts.signing_in import limits
from accounts.signing_in.known_browsers import is_familiar
from accounts.signing_in.proof import is_proven
from accounts.site_name import site_name
from plumbing import rate_limits
from plumbing.connections import step_aside

_METERS = {"email_confirmation": limits.verification_mail, "password_reset_key": limits.reset_mail}
"""What each kind of mail has been counted against."""

logger = logging.getLogger(__name__)


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "account_inactive": gettext_lazy(
            "This account is switched off. Ask whoever runs this site."
        ),
        "enter_current_password": gettext_lazy("That is not your current password."),
        "incorrect_password": gettext_lazy("That is not your password."),
        "username_password_mismatch": gettext_lazy(
            "That name and password do not match an account."
        ),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGN_UP

    def is_safe_url(self, url: str) -> bool:
        """allauth's own check raises on a malformed URL, and allows any other port of the host."""
        return url_has_allowed_host_and_scheme(url, self.request.get_host())

    def clean_username(self, username: str, shallow: bool = False) -> str:
        names.validate_name(username)
        if Player.objects.named(username).exists():
            raise ValidationError(names.TAKEN)
        return names.tidy(username)

    def save_user(self, request: HttpRequest, user: Player, form: Any, commit: bool = True) -> Any:
        """Uses up an invitation only if the account is made.

        The password is hashed before any lock.
        """
        super().save_user(request, user, form, commit=False)
        with transaction.atomic():
            if form.invitation:
                form.invitation.use()
            user.save()
        return user

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        """Counts failures per name, however it is spelt.

        Browsers that the player has used before get a separate count. A new password resets both.
        """
        name = names.key_of(credentials["username"])
        if player := Player.objects.named(name).first():
            name += f":{player.get_session_auth_hash()}:{is_familiar(request, player)}"
        meters = limits.count_a_guess(request, f"password {name}")
        if user := super().authenticate(request, **credentials):
            rate_limits.refund(meters)
        return user

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        """Only someone who knows the password learns that an account is switched off."""
        player = Player.objects.named(credentials["username"]).filter(is_active=False).first()
        if player and player.check_password(credentials["password"]):
            raise self.validation_error("account_inactive")

    def login(self, request: HttpRequest, user: Player) -> None:
        """Signing in replaces the session.

        If the handover fails, the guest needs the old one back.
        """
        with transaction.atomic():
            super().login(request, user)

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        """Not for someone who has only just signed in."""
        return not is_proven(self.request)

    def get_reauthentication_methods(self, user: Player) -> list[dict[str, str]]:
        """One page offers them all."""
        return [{"id": "reauthenticate", "url": reverse("account_reauthenticate")}]

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def get_reset_password_from_key_url(self, key: str) -> str:
        return self._on_own_address(super().get_reset_password_from_key_url(key))

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return self._on_own_address(super().get_email_confirmation_url(request, emailconfirmation))

    def _on_own_address(self, url: str) -> str:
        """Ignores the Host header, or an attacker could point a reset link at their site."""
        host, port = self.request.META["SERVER_NAME"], self.request.META["SERVER_PORT"]
        listening = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        return (settings.PUBLIC_URL or listening) + urlsplit(url).path

    def get_from_email(self) -> str:
        """In the site's name, unless THREEFALL_MAIL_FROM gives another."""
        name, address = parseaddr(settings.DEFAULT_FROM_EMAIL)
        return f'"{quote(name or site_name(self.request))}" <{address}>'

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        context = context | {"site": site_name(self.request)}
        step_aside()  # A slow mail server must not hold up everyone's forms.
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("A mail could not be sent through EMAIL_URL: %r", error)
            rate_limits.refund(_METERS[template_prefix.rpartition("/")[2]](self.request))
            messages.error(self.request, _("The mail could not be sent. Try again later."))
            raise ImmediateHttpResponse(redirect(self.request.path)) from error
