"""The memory as Markdown files, and what was deliberately written to it. Only `disk` does I/O."""
