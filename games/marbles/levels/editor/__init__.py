"""The admin's pages for levels and packs."""
