"""The scripts' translations for one language, at a URL that changes whenever they do."""

import hashlib
from functools import cache

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import register_converter
from django.urls.converters import StringConverter
from django.utils import translation
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog


@cache
def _script(language: str) -> bytes:
    # Naming a package leaves the admin's words out. LOCALE_PATHS is read in any case.
    with translation.override(language):
        return JavaScriptCatalog(packages=["frontend"]).get(HttpRequest()).content


def _name(language: str) -> str:
    return f"{language}.{hashlib.sha256(_script(language)).hexdigest()[:12]}"


class _Catalogue(StringConverter):
    """Lets `{% url "words" language %}` add the digest, even on a page that has no request."""

    def to_url(self, value: str) -> str:
        return _name(value)


register_converter(_Catalogue, "catalogue")


@require_safe
def catalogue(request: HttpRequest, name: str) -> HttpResponse:
    language = name.partition(".")[0]
    if language not in dict(settings.LANGUAGES):
        raise Http404
    # During an upgrade, a page from one version may ask a process of another.
    kept = "max-age=31536000, public, immutable" if name == _name(language) else "no-store"
    return HttpResponse(
        _script(language), "text/javascript; charset=utf-8", headers={"Cache-Control": kept}
    )
