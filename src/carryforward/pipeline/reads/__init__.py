"""What is read from a project: the brief, cues, search, notes, the tree and single refs."""
