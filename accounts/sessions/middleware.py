from django.conf import settings
from django.contrib.sessions import middleware as sessions
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

from accounts import preferences
from accounts.models import Player
from accounts.sessions import devices
from accounts.sessions.store import SHARED_COOKIE, SessionStore, player_named_in, session_key_in
from accounts.signing_in import known_browsers
from accounts.visitors import current_player
from plumbing.types import Handler


class SessionMiddleware(sessions.SessionMiddleware):
    """Moves our session from the old cookie `sessionid` to ours, but not another site's."""

    def process_request(self, request: HttpRequest) -> None:
        request.session = SessionStore(session_key_in(request.COOKIES))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        session = request.session
        if isinstance(session, SessionStore) and session.is_unknown and session.is_empty():
            # Django would delete the cookie. It is a guest's only way in, and this database may be
            # an old backup that is served by mistake.
            patch_vary_headers(response, ["Cookie"])
            return response
        if settings.SESSION_COOKIE_NAME not in request.COOKIES and _is_in_use(request, response):
            session.modified = True
            if session.session_key == request.COOKIES.get(SHARED_COOKIE):
                response.delete_cookie(SHARED_COOKIE)
        return super().process_response(request, response)


def _is_in_use(request: HttpRequest, response: HttpResponse) -> bool:
    """Whether the view used a player's session.

    If it never read the session, this makes no query.
    """
    session = request.session
    read = session.accessed and response.status_code < 500
    return read and player_named_in(session) is not None


def remember_players(get_response: Handler) -> Handler:
    """Renews a player's cookie, and hides their pages and preferences from the next user."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if _is_in_use(request, response):
            devices.renew_if_due(request)
            if request.session.modified and isinstance(request.user, Player):
                known_browsers.remember(request, response, request.user)
            response.headers.setdefault("Cache-Control", "private, no-store")
            if preferences.COOKIE in request.COOKIES and current_player(request):
                response.delete_cookie(preferences.COOKIE)
        return response

    return middleware
