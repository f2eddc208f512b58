"""Scheduled tasks, called chores. Each runs in only one of a site's processes."""
