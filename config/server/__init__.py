"""Daphne, and all that reaches into it or stands between it and Django."""
