"""One module a transcript format. Each fits `registry.Reader`, and is found by being here."""
