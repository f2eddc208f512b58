"""What knows nothing of players or games."""
