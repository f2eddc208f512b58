"""Reading the operator's variables. An unset or empty one means its default.

A bad one raises `BadSetting`, whose message names it. URLs may hold passwords, so no message
repeats one.
"""

import difflib
import os
import re
import zoneinfo
from collections.abc import Iterable, Mapping, Sequence
from email.utils import parseaddr
from importlib import resources
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from config.credentials import BadUrl, split_url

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
    "THREEFALL_BACKUP_PING_URL",
    "THREEFALL_TIME_ZONE",
    "THREEFALL_MAIL_FROM",
    "THREEFALL_OIDC_URL",
    "THREEFALL_OIDC_CLIENT_ID",
    "THREEFALL_OIDC_SECRET",
    "THREEFALL_OIDC_NAME",
    "THREEFALL_OIDC_ALLOW",
    "THREEFALL_DATABASE_PASSWORD_FILE",
    "DATABASE_URL",
    "REDIS_URL",
    "EMAIL_URL",
    "REQUESTS_CA_BUNDLE",
)
NEEDS = {
    "THREEFALL_MAIL_FROM": ("EMAIL_URL", "to send mail with"),
    "THREEFALL_DATABASE_PASSWORD_FILE": ("DATABASE_URL", "to say which database it is for"),
    "THREEFALL_OIDC_URL": ("THREEFALL_OIDC_CLIENT_ID", "to name this site to the provider"),
    "THREEFALL_OIDC_CLIENT_ID": ("THREEFALL_OIDC_SECRET", "to prove that it is this site's"),
    "THREEFALL_OIDC_SECRET": ("THREEFALL_OIDC_URL", "to say which provider it is for"),
    "THREEFALL_OIDC_NAME": ("THREEFALL_OIDC_URL", "to say which provider it is for"),
    "THREEFALL_OIDC_ALLOW": ("THREEFALL_OIDC_URL", "to say which provider it is for"),
}
COMPOSE_VARIABLES = ("THREEFALL_BEHIND_PROXY", "THREEFALL_HTTP_PORT", "THREEFALL_HTTPS_PORT")
PREFIX = "THREEFALL_"
SYSTEM_ZONES = Path("/usr/share/zoneinfo")


class BadSetting(ImproperlyConfigured):
    pass


def refuse_misspelt(names: Iterable[str], known: Sequence[str] = VARIABLES) -> None:
    """Only near misses: Kubernetes and compose have THREEFALL_ variables of their own."""
    short = {name.removeprefix(PREFIX): name for name in known}
    for name in names:
        if name not in known and (typed := name.upper()).startswith(PREFIX):
            for meant in difflib.get_close_matches(typed.removeprefix(PREFIX), short, 1, 0.8):
                raise BadSetting(f"{name} is not a setting. Did you mean {short[meant]}?")


class Environment:
    def __init__(self, variables: Mapping[str, str] = os.environ) -> None:
        self._values = {name: variables.get(name, "").strip() for name in VARIABLES}
        refuse_misspelt(name for name, value in variables.items() if value)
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

    def time_zone(self) -> str:
        if not (name := self._values["THREEFALL_TIME_ZONE"]):
            return "UTC"
        known = {zone.lower(): zone for zone in zoneinfo.available_timezones()}
        if name.lower() not in known:
            raise BadSetting(f"THREEFALL_TIME_ZONE must be such as Europe/Paris, not {name!r}.")
        return _as_the_system_knows_it(known[name.lower()])

    def data_dir(self) -> Path:
        chosen = self._values["THREEFALL_DATA_DIR"] or platformdirs.user_data_dir("threefall")
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (pathlib's can raise)

    def origin(self) -> str:
        """THREEFALL_URL as a browser writes it in an Origin header."""
        example = "https://play.example.org"
        if not (url := self._url("THREEFALL_URL", example, "http", "https")):
            return ""
        if url.query or url.fragment or "@" in url.netloc:
            raise BadSetting(f"THREEFALL_URL must end after its host or path, as {example} does.")
        if not (host := _host(url.hostname or "")) or url.port == 0:
            raise BadSetting(f"THREEFALL_URL needs one host that people can reach, as {example}.")
        usual = url.port in (None, 443 if url.scheme == "https" else 80)
        return f"{url.scheme}://{host}" + ("" if usual else f":{url.port}")

    def sub_path(self) -> str:
        """Of THREEFALL_URL, such as "/games". Empty for a site at the root of its host."""
        url = self._url("THREEFALL_URL", "https://example.org/games/", "http", "https")
        path = url.path.rstrip("/") if url else ""
        if not re.fullmatch(r"(/[\w~-][\w.~-]*)*", path, re.ASCII):
            raise BadSetting(
                "THREEFALL_URL may have only ASCII letters, digits and -._~ in its path."
            )
        return path

    def trusted_proxies(self) -> list[IPv4Network | IPv6Network]:
        value = self._values["THREEFALL_TRUSTED_PROXIES"] or "127.0.0.0/8,::1"
        items = [item for item in value.replace(",", " ").split() if item.lower() != "none"]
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

    def backup_ping_url(self) -> str:
        name, example = "THREEFALL_BACKUP_PING_URL", "https://monitor.example.org/ping/1a2b"
        if not (url := self._url(name, example, "http", "https")):
            return ""
        if not _is_a_name(url.hostname or ""):
            raise BadSetting(f"{name} needs a host, as in {example}.")
        if not self.count("THREEFALL_BACKUPS", 1):
            raise BadSetting(f"{name} would never be fetched, as THREEFALL_BACKUPS is 0.")
        return self._values[name]

    def database(self) -> dict[str, Any]:
        example = "postgres://user:password@host:5432/name"
        if not (url := self._url("DATABASE_URL", example, "postgres", "postgresql", "sqlite")):
            return {}
        if url.scheme == "sqlite" and url.netloc:
            raise BadSetting("DATABASE_URL needs four slashes in sqlite:////path/to/file.")
        database: dict[str, Any] = {"NAME": ""}
        if url.path.strip("/"):
            # As typed: in some Pythons, `geturl` takes a path's first folder for a host.
            database = environ.Env.db_url_config(self._values["DATABASE_URL"])
            database["HOST"] = unquote(database["HOST"])  # The folder of a Unix socket.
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
        if not (url := self._url("REDIS_URL", "redis://host:6379", "redis", "rediss", "unix")):
            return ""
        if not (url.path if url.scheme == "unix" else url.hostname):
            raise BadSetting("REDIS_URL needs a host, as in redis://host:6379.")
        from redis.connection import parse_url  # Slow to import, and most commands need no Redis.

        try:
            parse_url(self._values["REDIS_URL"])  # type: ignore[no-untyped-call]
        except ValueError:
            raise BadSetting("REDIS_URL has a scheme or an option that is not valid.") from None
        return self._values["REDIS_URL"]

    def mail(self) -> dict[str, Any]:
        """Django's EMAIL_ settings."""
        example = "smtp+tls://user:password@host:587"
        if not (url := self._url("EMAIL_URL", example, *environ.Env.EMAIL_SCHEMES)):
            return {}
        if url.scheme.startswith("smtp") and not _is_a_name(url.hostname or ""):
            raise BadSetting(f"EMAIL_URL needs a host, as in {example}.")
        # Without THREEFALL_URL, links would lead to the IP address behind the proxy.
        proxied = self._values["THREEFALL_TRUSTED_PROXIES"] and self.trusted_proxies()
        if proxied and not self.origin():
            raise BadSetting("EMAIL_URL needs THREEFALL_URL behind a proxy, for the mails' links.")
        # django-environ takes smtps for STARTTLS, which is right only on the ports of STARTTLS.
        scheme = "smtp+ssl" if url.scheme == "smtps" and url.port not in (25, 587) else url.scheme
        rest = self._values["EMAIL_URL"].partition(":")[2]
        mail: dict[str, Any] = environ.Env.email_url_config(f"{scheme}:{rest}")
        if not f"{mail['EMAIL_HOST_USER']}{mail['EMAIL_HOST_PASSWORD']}".isascii():
            raise BadSetting("EMAIL_URL needs its login in ASCII, as Python sends no other.")
        if mail.get("EMAIL_USE_SSL") and mail.get("EMAIL_USE_TLS"):
            raise BadSetting("EMAIL_URL asks for both STARTTLS and implicit TLS.")
        usual_port = 465 if mail.get("EMAIL_USE_SSL") else 587 if mail.get("EMAIL_USE_TLS") else 25
        return mail | {"EMAIL_PORT": url.port or usual_port}

    def mail_from(self) -> str:
        sender = self._values["THREEFALL_MAIL_FROM"]
        if sender and not (sender.isprintable() and re.fullmatch(".+@.+", parseaddr(sender)[1])):
            raise BadSetting(f"THREEFALL_MAIL_FROM must be a mail address, not {sender!r}.")
        return sender

    def oidc(self) -> dict[str, str]:
        """The provider of single sign-on. Players' links to it are stored under its `url`."""
        example = "https://id.example.org/realms/school"
        if not (url := self._url("THREEFALL_OIDC_URL", example, "http", "https")):
            return {}
        path = url.path.rstrip("/").removesuffix("/.well-known/openid-configuration")
        issuer, host = f"{url.scheme}://{url.netloc.lower()}{path}", _host(url.hostname or "")
        if not host or url.query or "@" in url.netloc or len(issuer) > 200:
            raise BadSetting(f"THREEFALL_OIDC_URL must be the provider's issuer, as {example}.")
        if url.scheme == "http" and not re.fullmatch(r"localhost|127(\.\d+){3}|\[::1\]", host):
            raise BadSetting("THREEFALL_OIDC_URL needs https, which alone vouches for a provider.")
        given = {key: f"THREEFALL_OIDC_{key.upper()}" for key in ("client_id", "secret", "name")}
        for name in given.values():
            if not self._values[name].isprintable():
                raise BadSetting(f"{name} has a character that is not text.")
        if (bundle := self._values["REQUESTS_CA_BUNDLE"]) and not os.access(bundle, os.R_OK):
            raise BadSetting(f"REQUESTS_CA_BUNDLE names {bundle}, which the server cannot read.")
        return {"url": issuer} | {key: self._values[name] for key, name in given.items()}

    def oidc_allow(self) -> list[str]:
        """Who gets a new account by single sign-on. See `accounts.oidc.admission`."""
        choices = "anyone, nobody, or a list such as @example.org,ada@example.com,group:players"
        if not (value := self._values["THREEFALL_OIDC_ALLOW"]):
            if self._values["THREEFALL_OIDC_URL"] and not self.switch("THREEFALL_SIGN_UP", True):
                raise BadSetting(
                    "THREEFALL_OIDC_ALLOW must be set while THREEFALL_SIGN_UP is off, to say who "
                    f"gets a new account by single sign-on: {choices}."
                )
            return ["anyone"]
        if value.lower() in ("anyone", "nobody"):
            return [value.lower()]
        rules = [rule.strip() for rule in value.split(",") if rule.strip()]
        for rule in rules or [value]:
            if rule.lower() in ("anyone", "nobody"):
                raise BadSetting(f"THREEFALL_OIDC_ALLOW cannot have {rule!r} in a list.")
            if not re.fullmatch(r"group:\S.*|[^@\s*:;]*@[\w-]+(\.[\w-]+)*", rule):
                raise BadSetting(f"THREEFALL_OIDC_ALLOW must be {choices}, not {rule!r}.")
        return rules

    def _url(self, name: str, example: str, *schemes: str) -> SplitResult | None:
        if not (value := self._values[name]):
            return None
        try:
            url = split_url(value)
        except BadUrl as error:
            raise BadSetting(f"{name} {error}") from None
        if url.scheme not in schemes or not value.lower().startswith(f"{url.scheme}://"):
            raise BadSetting(f"{name} must look like {example}.")
        return url


def _as_the_system_knows_it(zone: str) -> str:
    """Django refuses a zone that the system has no file for, as Debian has none for old names."""
    if not SYSTEM_ZONES.exists() or (SYSTEM_ZONES / zone).exists():
        return zone
    rules = resources.files("tzdata").joinpath("zoneinfo", "tzdata.zi").read_text()
    link = re.search(rf"^L (\S+) {re.escape(zone)}$", rules, re.MULTILINE)
    if not link or not (SYSTEM_ZONES / link[1]).exists():
        raise BadSetting(f"THREEFALL_TIME_ZONE is {zone}, which {SYSTEM_ZONES} lacks.")
    return link[1]


def _is_a_name(host: str) -> bool:
    """Whether it is a well-formed host name."""
    try:
        return bool(host.encode("idna"))
    except UnicodeError:
        return False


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
