"""Finds secrets. `redact` is the way in."""
