"""The `carry` command."""

import os
import sys


def main() -> None:
    arguments = sys.argv[1:]
    # A hook runs before every prompt, and cannot wait for the command line's libraries to load.
    if arguments[:1] == ["hook"] and not {"-h", "--help"}.intersection(arguments):
        from carryforward.hook import events

        events.run(arguments[1:])
        os._exit(0)  # nothing is buffered, and an orderly shutdown would add a tenth to the time
    if arguments[:1] == ["search"]:
        from carryforward.cli.guard import guarded

        sys.exit(guarded(lambda: _search(arguments)))
    if arguments[:1] == ["ingest"]:
        from carryforward.cli.guard import guarded

        sys.exit(guarded(lambda: _ingest(arguments)))
    if arguments in ([], ["-h"], ["--help"]):
        from carryforward.cli import guard, overview

        if overview.is_wanted(arguments):
            sys.exit(guard.guarded(overview.show))
    sys.exit(_run(arguments))


def _search(arguments: list[str]) -> int:
    from carryforward.cli import searching

    return 0 if searching.answered(arguments[1:]) else _run(arguments)


def _ingest(arguments: list[str]) -> int:
    from carryforward.cli import idle

    status = idle.answered(arguments[1:])
    return _run(arguments) if status is None else status


def _run(arguments: list[str]) -> int:
    import gc

    # Importing makes a great many objects, and the collector would go through them again and again.
    gc.set_threshold(100_000)
    from carryforward.cli.app import run

    status = run(arguments)
    gc.freeze()  # nor at the exit
    return status
