"""What real sessions cost a server, in CPU and space. PostgreSQL's own CPU is not counted.

python benchmarks/team/sizing.py FOLDER_OF_ONE_PROJECTS_JSONL_TRANSCRIPTS
"""

import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, contextmanager
from pathlib import Path

from cluster import Cluster
from sqlalchemy import text

from carryforward.recall import finding
from carryforward.server import admitting
from carryforward.server.worker import work_once
from carryforward.store.access import Role
from carryforward.store.database import Database
from carryforward.team import receiving
from carryforward.team.messages import Upload

GROWN = 5  # the last sessions, which first come without their last tenth
spent = Counter()


@contextmanager
def timed(name):
    began = time.process_time()
    yield
    spent[name] += time.process_time() - began


def take(space, texts, stage):
    with timed(f"{stage}: replica, to archive"):
        for name, content in texts.items():
            receiving.take_transcript(space, Upload(name=name, text=content), 2**31)
    with timed(f"{stage}: worker"):
        work_once(space.home, space.database.at(None))
    with timed(f"{stage}: replica, to index"):
        finding.search(space, "tests")


def stored(database):
    with database.reading() as connection:
        return connection.scalar(text("SELECT pg_database_size(current_database())"))


paths = sorted(Path(sys.argv[1]).rglob("*.jsonl"))
whole = {f"{number}.jsonl": path.read_text(encoding="utf-8") for number, path in enumerate(paths)}
size = sum(len(content.encode()) for content in whole.values())
early = {name: content[: content.rfind("\n", 0, len(content) * 9 // 10) + 1] for name, content in whole.items()}
growing = [name for name in whole if early[name]][-GROWN:]
with tempfile.TemporaryDirectory() as home, Cluster() as cluster, closing(Database(Path(home), cluster.url)) as store:
    _, secret = admitting.create(store, "ada", ["shop"], Role.WRITE, agent=False)
    _, space = admitting.admit(Path(home), store, secret, "shop")
    empty = stored(store)
    take(space, whole | {name: early[name] for name in growing}, "all sessions")
    database, index = stored(store) - empty, sum(p.stat().st_size for p in space.cache.rglob("*") if p.is_file())
    for name in growing:
        take(space, {name: whole[name]}, "one session grows")
print(f"{len(whole)} sessions, {size / 1e6:.1f} MB. Database {database / size:.1%} of that, index {index / size:.1%}.")
for name, seconds in spent.items():
    print(f"{name}: {seconds / (len(growing) if 'grows' in name else 1):.2f} s of CPU")
