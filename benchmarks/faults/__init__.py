"""The fault harness: clients play on while servers, Redis and PostgreSQL are killed."""
