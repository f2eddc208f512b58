"""The identity as pages need it. It is read once a request, so a change shows in every process."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import django.db
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from identity import colours
from identity.models import ONLY, PAGES, PRODUCT, Identity, title_of

LONGEST_SHORT_NAME = 14


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


@dataclass(frozen=True)
class Look:
    name: str = PRODUCT
    accent: str = ""
    logo_digest: str = ""
    welcome: str = ""
    pages: tuple[str, ...] = ()

    @property
    def is_named(self) -> bool:
        return self.name != PRODUCT

    @property
    def has_long_name(self) -> bool:
        return len(self.name) > LONGEST_SHORT_NAME

    @property
    def links(self) -> list[tuple[str, str]]:
        return [(reverse(page), title_of(page)) for page in self.pages]

    @property
    def accent_digest(self) -> str:
        return self.accent and digest_of(colours.stylesheet(self.accent).encode())

    @property
    def icons(self) -> dict[str, str]:
        """The URL of each picture that `identity.logos` makes."""
        shipped = {
            "header": "logo.svg",
            "96": "logo.svg",
            "192": "icon-192.png",
            "512": "icon-512.png",
            "maskable": "icon-512.png",
        }
        if self.logo_digest:
            return {shape: reverse("icon", args=[self.logo_digest, shape]) for shape in shipped}
        return {shape: static(f"img/{file}") for shape, file in shipped.items()}


_last = Look()


def last_known() -> Look:
    """What this process read last. For error pages, which must not wait for the database."""
    return _last


def _stored() -> QuerySet[Any, Any]:
    """The stored row, with only a flag for each page's text, which may be long."""
    written = [ExpressionWrapper(~Q(**{page: ""}), BooleanField()) for page in PAGES]
    own = Identity.objects.filter(pk=ONLY)
    return own.values_list("name", "accent", "logo_digest", "welcome", *written)


def read() -> Look:
    """Without the database, it is the last that was known."""
    global _last
    with suppress(django.db.Error):
        if rows := _stored():
            name, accent, logo_digest, welcome, *has_text = rows[0]
            pages = tuple(page for page, has in zip(PAGES, has_text, strict=True) if has)
            _last = Look(name or PRODUCT, accent, logo_digest, welcome, pages)
        else:
            _last = Look()
    return _last


def of(request: HttpRequest) -> Look:
    kept = vars(request)
    look: Look = kept.get("_identity") or kept.setdefault("_identity", read())
    return look


def context(request: HttpRequest) -> dict[str, object]:
    """A fragment that shows none of it costs no query."""
    return {"identity": SimpleLazyObject(lambda: of(request))}
