"""Hints for Blocks."""
