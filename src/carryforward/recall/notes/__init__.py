"""Notes: past work, cut for one task at the moment when the task is known."""
