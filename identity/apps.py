from django.apps import AppConfig
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _


class IdentityConfig(AppConfig):
    name = "identity"
    verbose_name = _("Site")

    def site_name(self, request: HttpRequest) -> str:
        """For `accounts.site_name`."""
        from identity import current

        return current.of(request).name
