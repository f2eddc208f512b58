from games.tiles.rules.engine import StingyTiles, Tiles

__all__ = ["StingyTiles", "Tiles"]
