"""Deliberate changes, from any door: remember, reword, pin, archive, and the file verbs."""
