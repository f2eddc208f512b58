"""What makes a site its host's own: a name, a logo, a colour, a welcome and a few pages."""
