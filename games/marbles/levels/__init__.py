"""Marbles levels: reading a layout, proving it, publishing it, and the ten that ship."""
