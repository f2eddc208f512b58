from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from django.conf import settings
from django.http.request import split_domain_port
from django.utils.translation import gettext_lazy as _

from accounts.models import Player
from accounts.site_name import site_name


class Adapter(DefaultMFAAdapter):  # type: ignore[misc]
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": _("That code is wrong, or has been used already."),
    }

    def get_totp_issuer(self) -> str:
        return site_name(self.request)

    def get_public_key_credential_rp_entity(self) -> dict[str, str]:
        return {**super().get_public_key_credential_rp_entity(), "name": site_name(self.request)}

    def get_totp_label(self, user: Player) -> str:
        return f"{user.username}@{split_domain_port(self.request.get_host())[0]}"

    def generate_authenticator_name(self, user: Player, type: str) -> str:
        """Stores no default name. A page shows one in the reader's language."""
        return ""

    def get_public_key_credential_user_entity(self, user: Player) -> dict[str, Any]:
        """Marks the id with the site: a device keeps one passkey per host name and id."""
        entity = super().get_public_key_credential_user_entity(user)
        marked = entity["id"] + f":{settings.SITE_MARK}".encode()
        return {**entity, "id": marked, "name": user.username}
