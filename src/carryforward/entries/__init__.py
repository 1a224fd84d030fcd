"""Entries, the steps that change them, and the fold of the one into the other. No I/O; the clock is an argument."""
