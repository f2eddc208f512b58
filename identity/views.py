from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from identity import colours, current, storage
from identity.models import ONLY, Icon, Identity, title_of

FOR_GOOD = "public, max-age=31536000, immutable"


@require_safe
def page(request: HttpRequest, name: str) -> HttpResponse:
    identity = get_object_or_404(Identity.objects.exclude(**{name: ""}), pk=ONLY)
    context: dict[str, object] = {"title": title_of(name), "text": getattr(identity, name)}
    if name == "privacy" and identity.lists_storage:
        context["stored"] = storage.facts()
    return render(request, "identity/page.html", context)


@require_safe
def accent(request: HttpRequest, digest: str) -> HttpResponse:
    """An error page waits for it, so the database is asked only about a digest that is new."""
    look = current.last_known()
    if digest != look.accent_digest:
        look = current.read()
    if not look.accent:
        raise Http404
    return _file(colours.stylesheet(look.accent), "text/css", digest == look.accent_digest)


@require_safe
def icon(request: HttpRequest, digest: str, shape: str) -> HttpResponse:
    is_current = digest == current.read().logo_digest
    return _file(bytes(get_object_or_404(Icon, shape=shape).png), "image/png", is_current)


def _file(content: str | bytes, kind: str, is_current: bool) -> HttpResponse:
    """An old page or preview gets the current file, which must not be cached under the old URL."""
    caching = FOR_GOOD if is_current else "no-cache"
    return HttpResponse(content, kind, headers={"Cache-Control": caching})
