"""The editor for staff and for players, and the admin's pages for levels, packs and boards."""
