"""Pure rules for what an entry becomes over time. The clock is an argument."""
