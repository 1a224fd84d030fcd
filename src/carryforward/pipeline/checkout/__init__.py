"""The person's repository: what is observed of it, and its instruction files."""
