"""What a reader from another package imports."""
