"""Looking after an installation: hooks, health, projects, exports and backups."""
