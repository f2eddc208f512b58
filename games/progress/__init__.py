"""How far a player has come."""
