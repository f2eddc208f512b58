"""What Threefall adds to Django's two database backends."""
