"""The tree, for people who build agents. Each module needs the extra of its own name."""
