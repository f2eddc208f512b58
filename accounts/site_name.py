"""The site's name. The app `identity` stores it, and is asked through its AppConfig."""

from typing import Protocol, cast

from django.apps import apps
from django.http import HttpRequest


class Names(Protocol):
    def site_name(self, request: HttpRequest) -> str: ...


def site_name(request: HttpRequest) -> str:
    return cast(Names, apps.get_app_config("identity")).site_name(request)
