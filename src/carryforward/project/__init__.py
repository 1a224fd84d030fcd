"""One project in one home: the `Workspace` that every feature works on, and what it reads and records."""
