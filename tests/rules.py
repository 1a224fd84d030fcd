"""Sentences that plainly last, each on its own subject, for tests of what happens after extraction."""

LINT = "From now on, always run the linter before you commit, because the pipeline rejects unlinted code."
MONEY = "Never store money as a float, always use integer cents, because rounding broke the invoices."
MIGRATIONS = "Never edit a migration that has been merged, because production runs each file only once."
LOGGING = "From now on, never log a customer's email address, because the logs leave the building."


def texts(entries):
    return {entry.text for entry in entries}
