"""Marbles levels: reading a layout, proving it, publishing it, and those that ship."""
