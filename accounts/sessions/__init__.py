"""A browser’s session: where it is kept, whether it is still good, and ending it."""
