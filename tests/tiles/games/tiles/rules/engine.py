from hashlib import blake2b
from typing import NamedTuple

from games.engine.rules import IllegalMove, MalformedMove, Turn, read_grid


class Position(NamedTuple):
    tiles: str
    """Each is "1" for lit or "0" for dark."""


class Tiles:
    """A move flips a lit tile and the one after it, and scores."""

    version, points = 1, 10

    def start(self, setup, seed):
        draws = blake2b(seed.encode()).digest()[: int(setup) - 3]
        return Position("101" + "".join(str(draw % 2) for draw in draws))

    def play(self, position, move):
        if move not in [f"flip-{n}" for n in range(len(position.tiles))]:
            raise MalformedMove("malformed")
        if move not in self.view(position)["legal"]:
            raise IllegalMove("dark", tile=move[5:])
        flipped = range(int(move[5:]), int(move[5:]) + 2)
        tiles = (str(int(tile) ^ (n in flipped)) for n, tile in enumerate(position.tiles))
        return Turn(Position("".join(tiles)), self.points, [{"kind": "flipped", "tile": move[5:]}])

    def over(self, position):
        return "1" not in position.tiles

    def progress(self, position):
        return position.tiles.count("0")

    def view(self, position):
        legal = [f"flip-{n}" for n, tile in enumerate(position.tiles) if tile == "1"]
        return {"tiles": position.tiles, "legal": legal}

    def read(self, view):
        return Position(read_grid(view, "tiles", 1, len(str(view.get("tiles"))), "01"))

    def summary(self, turn):
        return {}

    def dump(self, position):
        return position.tiles

    def load(self, text, seed):
        return Position(text)


class StingyTiles(Tiles):
    version, points = 2, 1
