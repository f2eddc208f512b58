"""Lessons: a few tiny positions, with one move to find in each. Nothing is stored."""
