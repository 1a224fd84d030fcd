"""Plans an erasure, carries it out, and checks that nothing is left."""
