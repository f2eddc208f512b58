"""Parses a URL that may hold a password, and refuses those that `urlsplit` would misread."""

import re
from urllib.parse import SplitResult, unquote, urlsplit

ADVICE = "In a password, write # ? / % [ ] as %23 %3F %2F %25 %5B %5D."
_OPTION_WITH_AN_AT = re.compile(r"(user(name)?|password|host|options|application_name|ssl\w+)=.*")


class BadUrl(ValueError):
    """The message follows the variable's name. It never quotes the URL, which may be secret."""


def split_url(value: str) -> SplitResult:
    try:
        url = urlsplit(value)
        _ = url.port
    except ValueError:
        raise BadUrl(f"has a bad host or port. {ADVICE}") from None
    if _is_cut_at_a_password(url):
        raise BadUrl(f"has an @ or a # after its host. {ADVICE}")
    try:
        is_text = not re.search("[\0\t\r\n]", value) and "\0" not in unquote(value, errors="strict")
        value.encode()
    except UnicodeError:
        is_text = False
    if not is_text:
        raise BadUrl(f"has a character or an escape that is not text. {ADVICE}")
    return url


def _is_cut_at_a_password(url: SplitResult) -> bool:
    """The host ends at the first / ? or #, so user:12/ab@host is the host "user" on port 12."""
    options = [item for item in url.query.split("&") if not _OPTION_WITH_AN_AT.fullmatch(item)]
    return bool(url.fragment or (url.netloc and "@" in url.path + "".join(options)))
