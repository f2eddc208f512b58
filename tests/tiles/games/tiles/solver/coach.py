from games.engine.advice import Advice
from games.engine.rules import Message


def advise(question):
    tile = question.position.index("1")
    return Advice("move", [Message("hint", {"tile": tile})], f"flip-{tile}")
