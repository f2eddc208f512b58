from games.engine.catalogue import GAMES
from games.lessons.by_game import lessons_of


def steps_of(game, topic=""):
    return lessons_of(GAMES[game])[topic].steps
