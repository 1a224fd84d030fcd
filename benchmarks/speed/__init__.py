"""How fast ingest is, and what it costs in memory and on disk."""
