"""The processes that a hook starts, each as `python -m`."""
