"""Rounds with a socket open on them. All that runs on the event loop is here."""
