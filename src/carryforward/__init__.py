"""Memory for coding agents that selects what the next session needs."""
