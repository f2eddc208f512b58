"""The admin as a whole."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _


def hidden_apps() -> list[str]:
    """The labels of the apps whose AppConfig says `switched_off`. They leave no trace here."""
    return [app.label for app in apps.get_app_configs() if getattr(app, "switched_off", False)]


class AdminSite(admin.AdminSite):
    site_header = site_title = _("Threefall admin")

    def logout(self, request: HttpRequest, extra_context: Any = None) -> Any:
        """It redirects, as every form that is carried out must. See `config.web.repeats`."""
        response = super().logout(request, extra_context)
        return redirect("admin:index") if response.status_code == 200 and request.POST else response

    def get_log_entries(self, request: HttpRequest) -> Any:
        entries = super().get_log_entries(request)
        return entries.exclude(content_type__app_label__in=hidden_apps())
