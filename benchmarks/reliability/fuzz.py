"""Feeds spoiled input to every parser: python -m benchmarks.reliability.fuzz [--scale N] [--data FOLDER]

A crash is any exception but the product's own refusal. --data adds the openings of real transcripts to the samples.
Exits with 1 if there was a crash.
"""

import argparse
import json
import os
import random
import sqlite3
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stderr, suppress
from dataclasses import replace
from functools import cache
from io import StringIO
from pathlib import Path
from unittest.mock import patch

from benchmarks.reliability.mutations import spoil
from carryforward import CarryError, Memory
from carryforward.background import worker
from carryforward.cli.commands.demo import EXAMPLE
from carryforward.decoding import decode
from carryforward.entries import schemas
from carryforward.hook import dialects, events
from carryforward.hook.jobs import Queue
from carryforward.transcripts import reading
from carryforward.transcripts.formats import instructions
from carryforward.tree import index_file
from tests.transcripts import logs, others

_PROMPT, _REPLY = "Never edit merged migrations, because they run once. Use pnpm until 2026-09-01.", "Shall I use uv?"
_FILES = {
    "knowledge/a.md": "---\nkind: decision\nkey: a.b\ntier: working\ncarry_value: 3\nbring_when:\n  - src/*.py\n"
    'do_not_bring_when: [docs]\nreplaces: []\ncarry: "auto"\n---\nUse pnpm, because it is fast.\n',
    "skills/release/SKILL.md": "---\nname: release\ndescription: Cuts a release.\nmetadata:\n  a: b\n---\nTag it.\n",
    "instructions/tools.json": '{"tools": [{"name": "lint", "description": "Lints.", "command": "make lint"}]}',
    "instructions/AGENTS.md": "Answer briefly.\n<!-- Every session is given the lines below. Revision e3b0c44298 -->\n",
}
_RULES = (
    "---\nglobs: *.ts\n---\n# Never\n\n- Use tabs.\n  - Or `any`.\n\nRun:\n\n```sh\nmake\n```\n<!-- a -->\n> Ask.\n"
)
_ROWS = {
    "session": {"id": "s", "parent_id": "", "directory": "/shop", "title": "Cart", "time_created": "1772359200000"},
    "message": {"id": "m", "session_id": "s", "time_created": "1", "data": '{"role": "user"}'},
    "part": {"id": "p", "message_id": "m", "session_id": "s", "data": '{"type": "text", "text": "Use pnpm."}'},
}
_PER_INGEST = 20


class Fuzzer:
    """Each target takes a number of cases. Crashes are kept by where they were raised."""

    def __init__(self, scratch: Path, seed: int, more_samples: tuple[str, ...] = ()) -> None:
        self.scratch, self.chance, self.samples = scratch, random.Random(seed), (*_samples(), *more_samples)
        self.crashes: dict[str, bytes] = {}

    def readers(self, cases: int) -> None:
        path = self.scratch / "transcript"
        for data in self._spoiled(self.samples, cases):
            path.write_bytes(data)
            with self._watching(data):
                list(reading.documents(path))

    def rule_files(self, cases: int) -> None:
        for data in self._spoiled([_RULES], cases):
            with self._watching(data):
                instructions.read(decode(data))

    def database(self, cases: int) -> None:
        """OpenCode's, with spoiled rows and then with spoiled bytes."""
        for number in range(cases):
            path = self.scratch / f"{number}.db"
            with closing(sqlite3.connect(path)) as database, database:
                database.execute("PRAGMA page_size = 512"), database.execute("PRAGMA synchronous = OFF")
                for table, row in _ROWS.items():
                    values = [spoil(one, self.chance) if self.chance.random() < 0.2 else one for one in row.values()]
                    database.execute(f"CREATE TABLE {table} ({', '.join(row)})")
                    database.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", values)
            data = bytearray(path.read_bytes())
            for _ in range(self.chance.choice((0, 3, 30))):
                data[self.chance.randrange(16, len(data))] = self.chance.randrange(256)
            path.write_bytes(data)
            with self._watching(bytes(data)):
                list(reading.documents(path))

    def ingest(self, cases: int) -> None:
        """What the readers let through must not break anything after them."""
        for batch in range(cases // _PER_INGEST):
            (folder := self.scratch / f"ingest-{batch}").mkdir()
            for number, data in enumerate(self._spoiled(self.samples, _PER_INGEST)):
                (folder / str(number)).write_bytes(data)
            with self._watching(folder.name.encode(), refusals=()), Memory(home=f"{folder}-home") as memory:
                memory.ingest(folder)
                memory.brief(), memory.search("pnpm migrations"), memory.note("edit migrations"), memory.rebuild()

    def front_matter(self, cases: int) -> None:
        for path in self.chance.choices(list(_FILES), (5, 2, 1, 1), k=cases):
            with self._watching(data := spoil(_FILES[path], self.chance)):
                (schemas.entry if path.startswith("knowledge") else schemas.document)(path, decode(data))

    def index(self, cases: int) -> None:
        with self._example("index") as memory:
            page = (memory._space.tree / "INDEX.md").read_text(encoding="utf-8")
        base = index_file.parse(page).base()
        for data in self._spoiled([page], cases):
            with self._watching(data):
                index_file.check(index := index_file.parse(decode(data)), base)
                index.base()

    def tree(self, cases: int) -> None:
        """Files that are saved in the tree and taken through the gate. A bad one must not stop a read."""
        with self._example("tree") as memory:
            top = memory._space.tree
            for _ in range(cases // 4):
                own = self.chance.choice(sorted(top.glob("knowledge/*/*/*/[a-z]*.md")) or [top / "INDEX.md"])
                texts = {path: path.read_text(encoding="utf-8") for path in (top / "INDEX.md", own)}
                texts |= {top / name: _FILES[name] for name in self.chance.sample(list(_FILES), 2)}
                saved = {path: spoil(text, self.chance) for path, text in texts.items()}
                for path, data in saved.items():
                    path.parent.mkdir(exist_ok=True)
                    path.write_bytes(data)
                with self._watching(b"\n=====\n".join(saved.values()), refusals=()):
                    memory.brief()
                for path in (path for path in saved if path.exists() and path.read_bytes() == saved[path]):
                    path.write_text(texts[path], encoding="utf-8")

    def hook(self, cases: int) -> None:
        """The hook hides its own faults from the session, so this calls what is behind that, and then the worker."""
        self._example("hook").close()
        home = self.scratch / "hook"
        names = (dialects.START, dialects.SUBAGENT, dialects.PROMPT, dialects.STOP, dialects.END, dialects.BEFORE_TOOL)
        common = {"session_id": "s", "cwd": str(Path.cwd()), "source": "resume", "prompt": "Cache the availability."}
        common["transcript_path"] = str(min(EXAMPLE.iterdir()))
        with patch.object(Queue, "_detach"), patch.object(Queue, "wait"), redirect_stderr(StringIO()):
            for data in self._spoiled([json.dumps({"hook_event_name": name, **common}) for name in names], cases):
                with self._watching(data):
                    events.respond(self.chance.choice(events.CLIENTS), events.payload_of(data), str(home))
            with self._watching(b"the queue"):
                worker.drain(home)
        if (bug := home / worker.TRACEBACK).exists():
            self.crashes["the worker"] = bug.read_bytes()[-600:]

    def _example(self, name: str) -> Memory:
        memory = Memory(home=self.scratch / name)
        memory._space = replace(memory._space, named=True)  # so that the example goes to this folder's project
        memory.ingest(EXAMPLE)
        return memory

    def _spoiled(self, samples, cases: int) -> Iterator[bytes]:
        return (spoil(self.chance.choice(samples), self.chance) for _ in range(cases))

    @contextmanager
    def _watching(self, data: bytes, refusals: tuple[type[Exception], ...] = (CarryError,)) -> Iterator[None]:
        try:
            with suppress(*refusals):
                yield
        except Exception as error:
            ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "carryforward" in frame.filename]
            places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours[-3:])
            self.crashes.setdefault(f"{type(error).__name__} at {places}", f"{error!a:.100} ".encode() + data)


TARGETS: dict[Callable[[Fuzzer, int], None], int] = {
    Fuzzer.readers: 2000,
    Fuzzer.rule_files: 200,
    Fuzzer.database: 100,
    Fuzzer.ingest: 100,
    Fuzzer.front_matter: 500,
    Fuzzer.index: 500,
    Fuzzer.tree: 40,
    Fuzzer.hook: 300,
}


@cache
def _samples() -> tuple[str, ...]:
    examples = (path.read_text(encoding="utf-8") for path in sorted(EXAMPLE.iterdir()))
    return (*logs.samples(_PROMPT, _REPLY).values(), *others.samples(_PROMPT, _REPLY).values(), *examples)


def _openings(folder: Path) -> Iterator[str]:
    """Of up to three files a folder: a small file whole, or else its first short lines."""
    for parent, _, names in sorted(os.walk(folder)):
        for name in sorted(names)[:3]:
            with suppress(CarryError), Path(parent, name).open("rb") as file:
                text = decode(file.read(200_000))
                yield (
                    text if len(text) < 30_000 else "\n".join([row for row in text.split("\n") if len(row) < 2000][:60])
                )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--only", nargs="+", choices=[target.__name__ for target in TARGETS])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        fuzzer = Fuzzer(Path(folder), options.seed, tuple(_openings(options.data)) if options.data else ())
        os.environ.clear()
        os.environ.update(HOME=folder, PATH=os.defpath)
        os.chdir(folder)
        for target, cases in TARGETS.items():
            if target.__name__ in (options.only or [target.__name__]):
                known = len(fuzzer.crashes)
                target(fuzzer, cases * options.scale)
                print(
                    f"{target.__name__}: {cases * options.scale:,} cases, {len(fuzzer.crashes) - known} kinds of crash"
                )
                print(*(f"  {kind}\n    {data[:400]!r}\n" for kind, data in [*fuzzer.crashes.items()][known:]), end="")
    return int(bool(fuzzer.crashes))


if __name__ == "__main__":
    sys.exit(main())
