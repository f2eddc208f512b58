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


@require_safe
@cache_control(max_age=3600)
def manifest(request: HttpRequest) -> HttpResponse:
    """A view, since the icons' names carry their hashes."""
    icons = [
        {
            "src": static(f"img/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for size in (192, 512)
        for purpose in ("any", "maskable")
    ]
    description = {
        "name": "Threefall",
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
    """The browser keeps it, so it is made without the request and knows of no player."""
    return HttpResponse(render_to_string("offline.html"))


@require_safe
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Its scope is the folder of its address, so it cannot be a static file itself."""
    page = render_to_string("offline.html")
    kept = {
        "page": reverse("offline"),
        "files": sorted(set(re.findall(r'(?:href|src)="([^"]+\.(?:css|js|svg))"', page))),
        "version": hashlib.sha256(page.encode()).hexdigest()[:12],
    }
    script = json.dumps(static("pages/offline/worker.js"))
    return HttpResponse(
        f"self.KEPT = {json.dumps(kept)};\nimportScripts({script});\n", "text/javascript"
    )
