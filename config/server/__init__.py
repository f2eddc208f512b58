"""Daphne, and the ASGI middleware between it and Django."""
