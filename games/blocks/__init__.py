"""Blocks as the site offers it: its entry, its starts, its words and its lesson."""
