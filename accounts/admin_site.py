"""The admin as a whole."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.site_name import site_name

PEOPLE = ("accounts", "auth", "account")
"""The apps that share one heading."""
ON_THE_HOME_PAGE = "config.chore"


def hidden_models() -> set[str]:
    """The labels of the models that the admin must not mention anywhere on this site.

    A whole app is hidden while its AppConfig says `switched_off`.
    """
    pageless = (model for model in apps.get_models() if not admin.site.is_registered(model))
    hidden = {model._meta.label_lower for model in pageless} - {ON_THE_HOME_PAGE}
    if not settings.MAIL:
        hidden.add("account.emailaddress")
    if settings.SIGN_UP:
        hidden.add("accounts.invitation")
    for app in apps.get_app_configs():
        if getattr(app, "switched_off", False):
            hidden.update(model._meta.label_lower for model in app.get_models())
    return hidden


def about_hidden_models() -> Q:
    """For rows that have a content type."""
    labels = (label.split(".") for label in hidden_models())
    each = (Q(content_type__app_label=app, content_type__model=model) for app, model in labels)
    return Q(*each, _connector=Q.OR)


class AdminSite(admin.AdminSite):
    site_url = f"{settings.SUB_PATH}/"

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        title = _("%(site)s admin") % {"site": site_name(request)}
        return super().each_context(request) | {"site_header": title, "site_title": title}

    def get_log_entries(self, request: HttpRequest) -> Any:
        entries = super().get_log_entries(request)
        return entries.exclude(about_hidden_models())

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        if app_label and app_label not in PEOPLE:
            return super().get_app_list(request, app_label)
        every, hidden = super().get_app_list(request), hidden_models()
        people = [app for label in PEOPLE for app in every if app["app_label"] == label]
        models = [
            model
            for app in people
            for model in sorted(app["models"], key=lambda model: model["object_name"] != "Player")
            if model["model"]._meta.label_lower not in hidden
        ]
        others = [] if app_label else [app for app in every if app not in people]
        merged = [people[0] | {"models": models}] if models else []
        return sorted([*others, *merged], key=lambda app: app["name"].lower())
