from collections.abc import Callable

from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest, HttpResponse

from accounts import devices, preferences
from accounts.sessions import GUEST_KEY
from accounts.visitors import current_player

View = Callable[[HttpRequest], HttpResponse]


def remember_players(get_response: View) -> View:
    """Keeps a player's cookie alive, and leaves nothing of theirs for the browser's next user."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        session = request.session
        # A view that has not read the session, or could not, is spared the query.
        read = session.accessed and response.status_code < 500
        if read and (SESSION_KEY in session or GUEST_KEY in session):
            devices.renew_if_due(request)
            response.headers.setdefault("Cache-Control", "private, no-store")
            if preferences.COOKIE in request.COOKIES and current_player(request):
                response.delete_cookie(preferences.COOKIE)
        return response

    return middleware
