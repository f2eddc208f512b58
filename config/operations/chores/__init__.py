"""The work that falls due, done once among all of a site’s processes."""
