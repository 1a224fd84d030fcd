"""Runs the stages against a store. Here: ingest, consolidate and publish. The folders hold every other job."""
