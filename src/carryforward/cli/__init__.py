"""The `carry` command."""

import sys


def main() -> None:
    from carryforward.cli.app import run

    sys.exit(run(sys.argv[1:]))
