"""What a request names."""

from django.http import Http404, HttpRequest

from accounts.visitors import current_player
from games.engine.catalogue import GAMES
from games.engine.game import Game
from games.starts.kind import Visitor
from plumbing.rate_limits import ip_of


def game_or_404(name: str) -> Game:
    if name not in GAMES:
        raise Http404
    return GAMES[name]


def visitor_of(request: HttpRequest) -> Visitor:
    return Visitor(current_player(request), ip_of(request))
