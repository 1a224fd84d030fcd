"""Whether the memory helps: recovery cost and its companions. No I/O, and no model."""
