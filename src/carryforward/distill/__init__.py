"""From a session to statements, and from many sessions to weighed points. Nothing here does I/O."""
