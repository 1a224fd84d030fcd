"""Measures notes on ALFWorld's household games. Run as `python -m benchmarks.household`."""
