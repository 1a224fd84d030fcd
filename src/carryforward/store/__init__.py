"""SQL tables and the transcript archive. One implementation serves SQLite and PostgreSQL."""
