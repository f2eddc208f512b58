"""What the privacy page's account, in identity/storage.html, depends on besides `features`."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings


def facts() -> dict[str, object]:
    """Addresses and links stay when their feature is switched off, so they are still named."""
    return {
        "addresses": settings.MAIL or EmailAddress.objects.exists(),
        "links": bool(settings.OIDC) or SocialAccount.objects.exists(),
        "counts": settings.RATE_LIMITS,
        "access_log": settings.ACCESS_LOG,
        "session_days": settings.SESSION_COOKIE_AGE // (24 * 60 * 60),
    }
