"""The fault harness: clients play on while servers, Redis and PostgreSQL fail in many ways."""
