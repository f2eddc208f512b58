"""Keeping a site whole: backups, restores, and the work that falls due by itself."""
