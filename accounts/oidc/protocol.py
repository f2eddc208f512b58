"""The requests to the OpenID Connect provider, and the checks on its responses."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Client, OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest
from django.urls import reverse

from accounts import names
from accounts.oidc import admission

_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_PROMPTS = ["login", "select_account"]
"""The `prompt` values that make the provider check who is at the browser, best first."""
_PROMPTS_OF = {"https://accounts.google.com": ["select_account"]}
"""For providers that lack one of them, and whose discovery document does not say so."""


class Answer(NamedTuple):
    """What is decided from the provider's claims, which are not kept."""

    is_admitted: bool
    domains_and_groups: list[str]
    seconds_since_sign_in: float
    """At the provider, by its own clock. Infinite if it does not say."""


@contextmanager
def _blaming_the_provider() -> Iterator[None]:
    """allauth does not validate the provider's responses, so a malformed one raises anything."""
    try:
        yield
    except (AttributeError, ImproperlyConfigured, LookupError, TypeError, ValueError) as error:
        raise OAuth2Error("Its answer is not as expected.") from error


class Client(OAuth2Client):  # type: ignore[misc]
    def get_redirect_url(self, authorization_url: str, *args: Any) -> str:
        """The endpoint may have a query of its own (RFC 6749, 3.1)."""
        endpoint, _, query = authorization_url.partition("?")
        return "&".join(filter(None, [super().get_redirect_url(endpoint, *args), query]))


class Conversation(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    client_class = Client

    @property
    def openid_config(self) -> Any:
        ours = settings.OIDC["url"]
        schemes = ("https://", f"{ours.partition(':')[0]}://")
        with _blaming_the_provider():
            config = super().openid_config
            if (issuer := config["issuer"]).rstrip("/").lower() != ours.lower():
                raise OAuth2Error(
                    f"It calls itself {issuer!r}, and not {ours!r}. Set its own issuer, which for "
                    "Microsoft Entra names your tenant, and run `threefall relink`."
                )
            used = [*_ENDPOINTS, *filter(config.get, ["userinfo_endpoint"])]
            if unsafe := [name for name in used if not config[name].startswith(schemes)]:
                raise ValueError(f"It needs https in {unsafe}.")
        return config

    def prompts(self) -> list[str]:
        listed = self._supported("prompt_values") or _PROMPTS_OF.get(settings.OIDC["url"], _PROMPTS)
        return [prompt for prompt in _PROMPTS if prompt in listed]

    def scopes(self) -> list[str]:
        """A provider may refuse a scope that it does not know."""
        has_groups = admission.needs_groups() and "groups" in self._supported("scopes")
        return ["openid", "profile", "email", *["groups"] * has_groups]

    def _supported(self, what: str) -> list[Any]:
        listed = self.openid_config.get(f"{what}_supported")
        return listed if isinstance(listed, list) else []

    @property
    def basic_auth(self) -> bool:
        return "client_secret_basic" in self._token_methods()

    def _token_methods(self) -> list[Any]:
        return self._supported("token_endpoint_auth_methods") or [
            "client_secret_basic",
            "client_secret_post",
        ]

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return request.build_absolute_uri(reverse("oidc_callback"))

    def get_access_token_data(
        self, request: HttpRequest, app: SocialApp, client: Client, **options: Any
    ) -> Any:
        """Tries each way to authenticate, as discovery does not say which this client must use."""
        refusals = []
        for client.basic_auth, client.consumer_key, client.consumer_secret in self._logins(app):
            try:
                with _blaming_the_provider():
                    return super().get_access_token_data(request, app, client, **options)
            except OAuth2Error as refusal:
                refusals.append(f"{refusal.__cause__ or refusal!s:.200}")
        raise OAuth2Error(" ".join(dict.fromkeys(refusals)))

    def _logins(self, app: SocialApp) -> Iterator[tuple[bool, str, str]]:
        """Whether to use HTTP Basic, with the client's id and secret. RFC 6749, 2.3.1 is first."""
        plain = app.client_id, app.secret
        encoded = quote_plus(app.client_id), quote_plus(app.secret)
        if self.basic_auth:
            yield True, *encoded
        if not self.basic_auth or "client_secret_post" in self._token_methods():
            yield False, *plain
        if self.basic_auth and plain != encoded:  # Some providers do not decode them.
            yield True, *plain

    def parse_token(self, data: Any) -> Any:
        with _blaming_the_provider():
            return super().parse_token(data)

    def complete_login(
        self, request: HttpRequest, app: SocialApp, *args: Any, **kwargs: Any
    ) -> Any:
        app.settings["fetch_userinfo"] = bool(self.openid_config.get("userinfo_endpoint"))
        with _blaming_the_provider():
            return super().complete_login(request, app, *args, **kwargs)


class Provider(OpenIDConnectProvider):  # type: ignore[misc]
    """Identifies people by their subject. It keeps no email address, so none can match."""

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
        self.conversation = Conversation(request, app.provider_id)

    def get_oauth2_adapter(self, request: HttpRequest) -> Conversation:
        """Always the same, so that a request fetches the discovery document once."""
        return self.conversation

    def sociallogin_from_response(self, request: HttpRequest, response: Any) -> Any:
        token = response["id_token"]
        login = super().sociallogin_from_response(request, {"userinfo": token} | response)
        signed_in_at, issued_at = token.get("auth_time"), token.get("iat", time.time())
        age = issued_at - signed_in_at if isinstance(signed_in_at, int | float) else math.inf
        claims = response.values()
        known_by = admission.domains_and_groups(*claims)
        login.state["answer"] = Answer(admission.admits(*claims), known_by, age)
        return login

    def extract_uid(self, data: Any) -> str:
        subject = data["id_token"]["sub"]
        if subject != data["userinfo"]["sub"] or not str(subject).isprintable():
            raise ValueError("Its token and its user info must have one subject.")
        return str(subject)

    def extract_extra_data(self, data: Any) -> dict[str, str]:
        claims = data["id_token"] | data["userinfo"]
        offered = (claims.get(key) for key in ("preferred_username", "name", "email"))
        # Other players may see the name, and at many providers it is an email address.
        usable = (
            names.nearest(each.partition("@")[0]) for each in offered if isinstance(each, str)
        )
        return {"name": next(filter(None, usable), "")}

    def extract_common_fields(self, data: Any) -> dict[str, str]:
        return {}

    def extract_email_addresses(self, data: Any) -> list[Any]:
        return []
