"""A progress bar on standard error, where that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(doing: str, finishing: str, *, at_once: bool = False) -> Iterator[Callable[[int, int], None] | None]:
    """Unless `at_once`, it appears at the first step, so that a question may be asked before that."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = progress.SpinnerColumn("line"), "{task.description}", progress.BarColumn(), progress.MofNCompleteColumn()
    bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
    task = bar.add_task(doing, total=None)

    def advance(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total, description=doing if done < total else finishing)
        bar.start()

    try:
        if at_once:
            bar.start()
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()
