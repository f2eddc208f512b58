"""The facts that the privacy page, identity/storage.html, needs besides `features`."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings


def facts() -> dict[str, object]:
    """Email addresses and links stay when their feature is off, so the page lists them."""
    return {
        "addresses": settings.MAIL or EmailAddress.objects.exists(),
        "links": bool(settings.OIDC) or SocialAccount.objects.exists(),
        "counts": settings.RATE_LIMITS,
        "access_log": settings.ACCESS_LOG,
        "session_days": settings.SESSION_COOKIE_AGE // (24 * 60 * 60),
    }
