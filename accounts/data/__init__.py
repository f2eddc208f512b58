"""All that is held about a player: exporting it, handing it over and deleting it."""
