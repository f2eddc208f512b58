"""Running a site: start-up, backups, restores and scheduled tasks."""
