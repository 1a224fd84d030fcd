"""Takes transcripts and files of rules into the archive."""
