"""What a round is, for every game: its entries, referee, log, results and replay. No event loop."""
