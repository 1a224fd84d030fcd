"""Keeps a memory small."""
