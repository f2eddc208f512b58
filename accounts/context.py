from functools import partial
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from accounts import preferences
from accounts.signing_in.ways import passkeys_work
from accounts.visitors import current_player


def visitor(request: HttpRequest) -> dict[str, object]:
    """What every page knows: who is looking, their preferences and what is switched on."""
    player = current_player(request)
    chosen = player.preferences if player else preferences.in_cookie(request)
    return {
        "player": player,
        "preferences": preferences.defaults() | chosen,
        "and_back": _and_back(request),
        "time_zone": settings.TIME_ZONE,
        "features": {
            "rankings": settings.RANKINGS,
            "competitions": settings.COMPETITIONS,
            "guests": settings.GUESTS,
            "sign_up": settings.SIGN_UP,
            "mail": settings.MAIL,
            "oidc": bool(settings.OIDC),
            "passkeys": partial(passkeys_work, request),
        },
        "oidc_name": settings.OIDC.get("name"),
    }


def _and_back(request: HttpRequest) -> str:
    """The query with which signing in or up leads back to this page, or to where it leads."""
    if request.path.startswith(reverse("account")):
        page = request.GET.get("next") or request.POST.get("next", "")
    else:
        page = request.get_full_path() if request.method == "GET" else ""
    return f"?{urlencode({'next': page}, safe='/')}" if page not in ("", reverse("home")) else ""
