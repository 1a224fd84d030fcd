"""One file a command, named after it (`import_.py` for a keyword).

A file defines `command`: a function whose docstring is its help, or a `typer.Typer` of subcommands. Each imports the
features inside its functions, so that its help is quick.
"""
