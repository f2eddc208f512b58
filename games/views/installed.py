"""What makes the site an app on a phone: its manifest, and its page for when the link is down."""

import hashlib
import json
import re

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from identity import current
from identity.logos import SHAPES

SMALLEST_ICON = 192


@require_safe
@cache_control(no_cache=True)
def manifest(request: HttpRequest) -> HttpResponse:
    """A view, since the icons' names carry their hashes."""
    look = current.of(request)
    icons = [
        {
            "src": look.icons[shape],
            "sizes": f"{side}x{side}",
            "type": "image/png",
            "purpose": "maskable" if shape == "maskable" else "any",
        }
        for shape, (side, _share) in SHAPES.items()
        if side >= SMALLEST_ICON
    ]
    description = {
        "name": look.name,
        "description": _("Puzzles in which three of a colour make things fall into place."),
        "start_url": reverse("home"),
        "display": "standalone",
        "background_color": "#14292e",
        "theme_color": "#f8f0e3",
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json")


@require_safe
@cache_control(no_cache=True)
def offline(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_offline_page())


def _offline_page() -> str:
    """The browser keeps it, so it is made without the request and knows of no player."""
    return render_to_string("offline.html", {"identity": current.read()})


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """A view and not a static file, because a service worker's scope is the folder of its URL."""
    page = _offline_page()
    kept = {
        "page": reverse("offline"),
        "files": sorted(set(re.findall(r'(?:href|src)="([^"]+\.(?:css|js|png|svg))"', page))),
        "version": hashlib.sha256(page.encode()).hexdigest()[:12],
    }
    script = json.dumps(static("pages/offline/worker.js"))
    return HttpResponse(
        f"self.KEPT = {json.dumps(kept)};\nimportScripts({script});\n", "text/javascript"
    )
