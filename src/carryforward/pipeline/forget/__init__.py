"""Forgetting: words are withheld at once, and erased when the person confirms."""
