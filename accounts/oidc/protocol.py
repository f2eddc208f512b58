"""What is said to the provider, and what is believed and kept of its answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest
from django.urls import reverse

from accounts import names

_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")


@contextmanager
def _blaming_the_provider() -> Iterator[None]:
    """allauth takes the shape of each answer on trust."""
    try:
        yield
    except (AttributeError, ImproperlyConfigured, LookupError, TypeError, ValueError) as error:
        raise OAuth2Error(repr(error)) from error


class Conversation(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    @property
    def openid_config(self) -> Any:
        schemes = ("https://", f"{settings.OIDC['url'].partition(':')[0]}://")
        with _blaming_the_provider():
            config = super().openid_config
            if unsafe := [name for name in _ENDPOINTS if not config[name].startswith(schemes)]:
                raise ValueError(f"It needs https in {unsafe}.")
        return config

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return request.build_absolute_uri(reverse("oidc_callback"))

    def get_access_token_data(self, *args: Any, **kwargs: Any) -> Any:
        with _blaming_the_provider():
            return super().get_access_token_data(*args, **kwargs)

    def parse_token(self, data: Any) -> Any:
        with _blaming_the_provider():
            return super().parse_token(data)

    def complete_login(self, *args: Any, **kwargs: Any) -> Any:
        with _blaming_the_provider():
            return super().complete_login(*args, **kwargs)


class Provider(OpenIDConnectProvider):  # type: ignore[misc]
    """People are known by their subject alone. No address is kept, so none can match."""

    oauth2_adapter_class = Conversation

    def __init__(self, request: HttpRequest) -> None:
        app = SocialApp(
            provider=self.id,
            # Another provider's subjects are other people, even where they are spelt alike.
            provider_id=settings.OIDC["url"],
            client_id=settings.OIDC["client_id"],
            secret=settings.OIDC["secret"],
            settings={"server_url": settings.OIDC["url"], "oauth_pkce_enabled": True},
        )
        super().__init__(request, app=app)

    def extract_uid(self, data: Any) -> str:
        subject = data["id_token"]["sub"]
        if subject != data["userinfo"]["sub"] or not str(subject).isprintable():
            raise ValueError("Its token and its user info must have one subject.")
        return str(subject)

    def extract_extra_data(self, data: Any) -> dict[str, str]:
        claims = data["id_token"] | data["userinfo"]
        offered = (claims.get(key) for key in ("preferred_username", "name", "email"))
        # Other players may see a name, and many a provider's is a mail address.
        usable = (
            names.nearest(each.partition("@")[0]) for each in offered if isinstance(each, str)
        )
        return {"name": next(filter(None, usable), "")}

    def extract_common_fields(self, data: Any) -> dict[str, str]:
        return {}

    def extract_email_addresses(self, data: Any) -> list[Any]:
        return []
