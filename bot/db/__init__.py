"""Campaign persistence, on SQLite or PostgreSQL."""
