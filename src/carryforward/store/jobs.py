"""The queue of projects to consolidate. A job is added in the transaction that makes it necessary."""

import time

from sqlalchemy import Connection, delete, func, insert, select, update

from carryforward.store.rows import Project
from carryforward.store.schema import jobs, projects


def add(connection: Connection, project: Project) -> None:
    connection.execute(insert(jobs).values(project=project.id, due=0))


def latest(connection: Connection, project: Project) -> int:
    """The number of the project's newest job, or 0."""
    return connection.scalar(select(func.max(jobs.c.seq)).where(jobs.c.project == project.id)) or 0


def waiting(connection: Connection) -> int:
    """How many projects."""
    return connection.scalar(select(func.count(jobs.c.project.distinct()))) or 0


def claim(connection: Connection) -> tuple[int, Project] | None:
    """Locks a project's oldest job until the transaction ends. No other worker is then given that project."""
    oldest = select(func.min(jobs.c.seq)).group_by(jobs.c.project).correlate(None)
    query = select(jobs.c.seq, projects).join(projects).where(jobs.c.seq.in_(oldest), jobs.c.due <= time.time())
    row = connection.execute(query.order_by(jobs.c.seq).limit(1).with_for_update(skip_locked=True, of=jobs)).first()
    return (row.seq, Project(row.id, row.name, row.excluded)) if row else None


def finish(connection: Connection, project: Project, last: int) -> None:
    """Removes the jobs up to that one. One that a worker has claimed is left to it: it may be waiting for us."""
    done = select(jobs.c.seq).where(jobs.c.project == project.id, jobs.c.seq <= last).correlate(None)
    connection.execute(delete(jobs).where(jobs.c.seq.in_(done.with_for_update(skip_locked=True))))


def postpone(connection: Connection, seq: int, seconds: float) -> None:
    connection.execute(update(jobs).where(jobs.c.seq == seq).values(due=time.time() + seconds))
