"""The reads: what a session is given."""
