from django.http import Http404

from games.engine.catalogue import GAMES
from games.engine.game import Game


def game_or_404(name: str) -> Game:
    if name not in GAMES:
        raise Http404
    return GAMES[name]
