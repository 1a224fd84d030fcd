"""Runs the stages in order: ingest, consolidate, rebuild."""
