"""Signing up and in: allauth, and where Threefall departs from it."""
