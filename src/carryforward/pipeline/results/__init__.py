"""Whether the memory helped: metrics, rewards, and training on them."""
