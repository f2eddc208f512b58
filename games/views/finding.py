from django.http import Http404

from games.catalogue import GAMES
from games.game import Game


def game_or_404(name: str) -> Game:
    if name not in GAMES:
        raise Http404
    return GAMES[name]
