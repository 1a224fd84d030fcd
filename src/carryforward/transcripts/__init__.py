"""Transcript formats, one file each. A format is chosen by content and never by file name."""
