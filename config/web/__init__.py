"""What every page request passes through."""
