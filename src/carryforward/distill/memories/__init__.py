"""The memories that agents keep of their own: into the journal, and from there to entries."""
