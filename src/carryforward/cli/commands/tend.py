"""`carry tend`."""

from carryforward.cli import reviewing
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn
from carryforward.text import count


def command(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Merge duplicates, and retire what is gone or unused. What is not plainly safe is proposed for review."""
    from carryforward.review import undo_log
    from carryforward.tending import tending

    with workspace(project) as space:
        report = tending.tend(space)
        logged = {change.id: change for change in undo_log.every(space)}
    done, proposed = ([logged[name] for name in names if name in logged] for names in (report.done, report.proposed))
    if report.failure:
        warn(f"carry: the model's step was left out: {report.failure}")
    if as_json:
        say_json({"done": done, "proposed": proposed, "postponed": report.postponed, "failure": report.failure})
        return
    for change in (*done, *proposed):
        reviewing.log_line(change)
    if done or proposed:
        say(f"Made {count(len(done), 'change')} and proposed {len(proposed)}; see `carry review`.")
    if report.postponed:
        say(f"{count(report.postponed, 'more proposal')} must wait for room in the queue: review, then tend again.")
    elif not done and not proposed:
        say("Nothing needs tending.")
