from django.conf import settings
from django.http import HttpRequest

from accounts import preferences
from accounts.visitors import current_player


def visitor(request: HttpRequest) -> dict[str, object]:
    """What every page knows: who is looking, their preferences and what is switched on."""
    player = current_player(request)
    chosen = player.preferences if player else preferences.in_cookie(request)
    return {
        "player": player,
        "preferences": preferences.DEFAULTS | chosen,
        "features": {
            "rankings": settings.RANKINGS,
            "competitions": settings.COMPETITIONS,
            "guests": settings.GUESTS,
            "sign_up": settings.SIGN_UP,
            "mail": settings.MAIL,
        },
    }
