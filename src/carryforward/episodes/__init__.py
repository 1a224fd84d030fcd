"""A session as pieces of work: where each begins, what was done in it, and how it ended."""
