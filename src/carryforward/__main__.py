"""`python -m carryforward` is `carry`."""

from carryforward.cli import main

main()
