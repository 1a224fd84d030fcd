"""What waits for the person, their answers, the log and undo."""
