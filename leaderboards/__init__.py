"""Rankings and competitions: two apps, each behind its own flag. Neither does work on a move."""
