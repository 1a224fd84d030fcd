"""Installing, `doctor`, projects, exports and backups."""
