"""What a round can begin from. Each game brings one `Starts` object."""
