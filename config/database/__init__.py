"""What Threefall adds to Django’s two databases and its cache."""
