"""Error pages that need no database, since its absence is their commonest cause."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django.views import defaults

from config.web.logs import is_outage
from plumbing.types import Text

CANNOT_SAVE = _("The server cannot reach its database, or cannot save to it, just now.")


def server_error(request: HttpRequest) -> HttpResponse:
    if is_outage(sys.exception()):
        return unavailable(CANNOT_SAVE)
    return defaults.server_error(request)


def unavailable(reason: Text) -> HttpResponse:
    page = render_to_string("503.html", {"reason": reason})
    return HttpResponse(page, status=503, headers={"Retry-After": "5", "Cache-Control": "no-store"})
