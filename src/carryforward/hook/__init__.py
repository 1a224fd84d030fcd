"""What runs inside an agent's hooks: it reads prebuilt files, queues work and returns.

A person waits for this before each prompt, so it uses the standard library alone, and not even `typing`, `pathlib` or
`dataclasses`: each of them takes about as long to import as all the rest of the work.
"""
