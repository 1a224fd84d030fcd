"""Brings a store of any released format up to today's."""
