"""The `carry` command."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    # A hook runs before every prompt, and cannot wait for the command line's libraries to load.
    if arguments[:1] == ["hook"] and not {"-h", "--help"}.intersection(arguments):
        from carryforward.hook import events

        events.run(arguments[1:])
        return
    from carryforward.cli.app import run

    sys.exit(run(arguments))
