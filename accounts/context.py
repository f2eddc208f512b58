from django.conf import settings
from django.http import HttpRequest

from accounts.visitors import current_player


def visitor(request: HttpRequest) -> dict[str, object]:
    """What every page knows: who is looking, their preferences and what is switched on."""
    player = current_player(request)
    return {
        "player": player,
        "preferences": {"theme": "system", "speed": "normal", "sound": True, "haptics": True},
        "features": {
            "rankings": settings.RANKINGS,
            "competitions": settings.COMPETITIONS,
            "guests": settings.GUESTS,
            "sign_up": settings.SIGN_UP,
        },
    }
