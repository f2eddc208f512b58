"""Reading the operator's variables. An unset or empty one means its default.

A bad one raises `BadSetting`, whose message names it. URLs may hold passwords, so no message
repeats one.
"""

import difflib
import os
import re
from collections.abc import Mapping
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

VARIABLES = (
    "THREEFALL_URL",
    "THREEFALL_DATA_DIR",
    "THREEFALL_TRUSTED_PROXIES",
    "THREEFALL_RANKINGS",
    "THREEFALL_COMPETITIONS",
    "THREEFALL_GUESTS",
    "THREEFALL_SIGN_UP",
    "THREEFALL_RATE_LIMITS",
    "THREEFALL_ACCESS_LOG",
    "THREEFALL_METRICS_TOKEN",
    "THREEFALL_BACKUPS",
    "THREEFALL_MAIL_FROM",
    "THREEFALL_DATABASE_PASSWORD_FILE",
    "DATABASE_URL",
    "REDIS_URL",
    "EMAIL_URL",
)
NEEDS = {
    "THREEFALL_MAIL_FROM": ("EMAIL_URL", "to send mail with"),
    "THREEFALL_DATABASE_PASSWORD_FILE": ("DATABASE_URL", "to say which database it is for"),
}
PREFIX = "THREEFALL_"


class BadSetting(ImproperlyConfigured):
    pass


class Environment:
    def __init__(self, variables: Mapping[str, str] = os.environ) -> None:
        self._values = {name: variables.get(name, "").strip() for name in VARIABLES}
        # Only near misses: Kubernetes and compose have THREEFALL_ variables of their own.
        known = [name.removeprefix(PREFIX) for name in VARIABLES]
        for name in variables.keys() - self._values.keys():
            if name.startswith(PREFIX) and variables[name]:
                for meant in difflib.get_close_matches(name.removeprefix(PREFIX), known, 1, 0.8):
                    meant = meant if meant in VARIABLES else PREFIX + meant
                    raise BadSetting(f"{name} is not a setting. Did you mean {meant}?")
        for name, (needed, purpose) in NEEDS.items():
            if self._values[name] and not self._values[needed]:
                raise BadSetting(f"{name} needs {needed} as well, {purpose}.")

    def switch(self, name: str, default: bool) -> bool:
        value = self._values[name].lower()
        if value not in ("", "on", "off", "true", "false", "yes", "no", "1", "0"):
            raise BadSetting(f"{name} must be on or off, not {value!r}.")
        return value in ("on", "true", "yes", "1") if value else default

    def count(self, name: str, default: int) -> int:
        if not re.fullmatch("[0-9]{0,4}", value := self._values[name]):
            raise BadSetting(f"{name} must be a whole number from 0 to 9999, not {value!r}.")
        return int(value) if value else default

    def data_dir(self) -> Path:
        chosen = self._values["THREEFALL_DATA_DIR"] or platformdirs.user_data_dir("threefall")
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (pathlib's can raise)

    def origin(self) -> str:
        """THREEFALL_URL as a browser writes it in an Origin header."""
        example = "https://play.example.org"
        if not (url := self._url("THREEFALL_URL", example, "http", "https")):
            return ""
        if url.path.strip("/") or url.query or url.fragment or "@" in url.netloc:
            raise BadSetting(f"THREEFALL_URL must end after its host or port, as {example} does.")
        if not (host := _host(url.hostname or "")) or url.port == 0:
            raise BadSetting(f"THREEFALL_URL needs one host that people can reach, as {example}.")
        usual = url.port in (None, 443 if url.scheme == "https" else 80)
        return f"{url.scheme}://{host}" + ("" if usual else f":{url.port}")

    def trusted_proxies(self) -> list[IPv4Network | IPv6Network]:
        value = self._values["THREEFALL_TRUSTED_PROXIES"] or "127.0.0.0/8,::1"
        items = [] if value.lower() == "none" else value.replace(",", " ").split()
        try:
            return [ip_network(item, strict=False) for item in items]
        except ValueError:
            raise BadSetting(
                "THREEFALL_TRUSTED_PROXIES must be none, or addresses and networks such as "
                f"10.0.0.2,172.16.0.0/12, not {value!r}."
            ) from None

    def metrics_token(self) -> str:
        if not re.fullmatch(r"([!-~]{16,})?", token := self._values["THREEFALL_METRICS_TOKEN"]):
            raise BadSetting("THREEFALL_METRICS_TOKEN needs 16 or more ASCII characters, no space.")
        return token

    def database(self) -> dict[str, Any]:
        example = "postgres://user:password@host:5432/name"
        if not (url := self._url("DATABASE_URL", example, "postgres", "postgresql", "sqlite")):
            return {}
        database: dict[str, Any] = environ.Env.db_url_config(url.geturl())
        if database["NAME"] in ("", ":memory:"):
            raise BadSetting(f"DATABASE_URL must end in a database's name, as {example} does.")
        if file := self._values["THREEFALL_DATABASE_PASSWORD_FILE"]:
            if url.password:
                raise BadSetting(
                    "THREEFALL_DATABASE_PASSWORD_FILE and DATABASE_URL both give a password."
                )
            try:
                database["PASSWORD"] = Path(file).read_text().strip()
            except (OSError, UnicodeError) as error:
                raise BadSetting(f"THREEFALL_DATABASE_PASSWORD_FILE: {error}") from None
        return database

    def redis_url(self) -> str:
        url = self._url("REDIS_URL", "redis://host:6379", "redis", "rediss", "unix")
        if url and not (url.path if url.scheme == "unix" else url.hostname):
            raise BadSetting("REDIS_URL needs a host, as in redis://host:6379.")
        return self._values["REDIS_URL"]

    def mail(self) -> dict[str, Any]:
        """Django's EMAIL_ settings."""
        example = "smtp+tls://user:password@host:587"
        if not (url := self._url("EMAIL_URL", example, *environ.Env.EMAIL_SCHEMES)):
            return {}
        if url.scheme.startswith("smtp") and not url.hostname:
            raise BadSetting(f"EMAIL_URL needs a host, as in {example}.")
        # Without THREEFALL_URL, links lead to the listening address, which a proxy hides.
        proxied = self._values["THREEFALL_TRUSTED_PROXIES"] and self.trusted_proxies()
        if proxied and not self.origin():
            raise BadSetting("EMAIL_URL needs THREEFALL_URL behind a proxy, for the mails' links.")
        mail: dict[str, Any] = environ.Env.email_url_config(url.geturl())
        usual_port = 465 if mail.get("EMAIL_USE_SSL") else 587 if mail.get("EMAIL_USE_TLS") else 25
        return mail | {"EMAIL_PORT": url.port or usual_port}

    def mail_from(self) -> str:
        sender = self._values["THREEFALL_MAIL_FROM"]
        if sender and not (sender.isprintable() and re.fullmatch(".+@.+", parseaddr(sender)[1])):
            raise BadSetting(f"THREEFALL_MAIL_FROM must be a mail address, not {sender!r}.")
        return sender

    def _url(self, name: str, example: str, *schemes: str) -> SplitResult | None:
        if not (value := self._values[name]):
            return None
        try:
            url = urlsplit(value)
            _ = url.port
        except ValueError:
            raise BadSetting(
                f"{name} has a bad host or port. In a password, write # ? / as %23 %3F %2F."
            ) from None
        if url.scheme not in schemes or "://" not in value:
            raise BadSetting(f"{name} must look like {example}.")
        return url


def _host(name: str) -> str:
    """As a URL has it, or empty if it is no host."""
    try:
        address = ip_address(name)
    except ValueError:
        try:
            name = name.removesuffix(".").encode("idna").decode()
        except UnicodeError:
            return ""
        return name if re.fullmatch(r"[a-z0-9-]+(\.[a-z0-9-]+)*", name) else ""
    if address.is_unspecified:
        return ""
    return f"[{address}]" if address.version == 6 else str(address)
