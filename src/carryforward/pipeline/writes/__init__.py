"""Deliberate changes: from every door, from edited files and from tending, with their review."""
