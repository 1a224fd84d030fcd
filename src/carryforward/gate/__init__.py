"""The only way into the store for an entry or a change, and the redaction of secrets."""
