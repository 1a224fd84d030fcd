"""Has one person say 100 personal and 100 project sentences, and counts those that reach a teammate's laptop.

    python benchmarks/team/sharing.py [--remember]

The sentences in sharing.tsv are model-written, without sight of the code. With CARRY_MODEL_COMMAND set, that model
reads the sessions. Exits with 1 if a personal one is shared, or with a model if under nine in ten of the others are.
"""

import argparse
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from carryforward import Memory
from carryforward.claims.claim import Scope
from carryforward.edits import writing
from carryforward.text import squash

ROWS = [line.split("\t") for line in Path(__file__).with_name("sharing.tsv").read_text(encoding="utf-8").splitlines()]
A_SESSION = 10  # sentences


def carry(home: Path, *words: object, token: str = "") -> str:
    env = os.environ | {"CARRY_HOME": str(home), "CARRY_TOKEN": token}
    return subprocess.check_output([sys.executable, "-m", "carryforward", *map(str, words)], env=env, text=True)


def say(memory: Memory, folder: Path, sentences: list[str]) -> None:
    folder.mkdir()
    for day, start in enumerate(range(0, len(sentences), A_SESSION), 1):
        turns = [
            pair for said in sentences[start : start + A_SESSION] for pair in (("user", said), ("assistant", "OK."))
        ]
        lines = (
            json.dumps({"role": role, "content": text, "timestamp": f"2026-03-{day:02}T09:{minute:02}:00Z"})
            for minute, (role, text) in enumerate(turns)
        )
        (folder / f"{day:02}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")
        memory.ingest(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--remember", action="store_true", help="write each with `remember`, in place of saying it")
    args, has_model = parser.parse_args(), bool(os.environ.get("CARRY_MODEL_COMMAND"))
    os.environ["CARRY_MODEL_REVIEW"] = str(has_model).lower()
    sentences = random.Random(1).sample([text for _, _, text in ROWS], len(ROWS))
    with tempfile.TemporaryDirectory() as scratch, socket.create_server(("127.0.0.1", 0)) as free:
        store, ada, bob = (Path(scratch, name) for name in ("server", "ada", "bob"))
        port, project = free.getsockname()[1], ("--project", "shop")
        free.close()
        with Memory("shop", ada) as memory:
            if args.remember:
                for sentence in sentences:
                    writing.remember(memory._space, sentence)
            else:
                say(memory, Path(scratch, "chats"), sentences)
            writing.remember(memory._space, "The canary is green.", scope=Scope.PROJECT)
            hers = memory.entries()
        tokens = {home: carry(store, "tokens", "create", home.name, *project).strip() for home in (ada, bob)}
        serve = [sys.executable, "-m", "carryforward", "serve", "--port", str(port)]
        with subprocess.Popen(serve, env=os.environ | {"CARRY_HOME": str(store)}, stderr=subprocess.DEVNULL) as server:
            try:
                while socket.socket().connect_ex(("127.0.0.1", port)) and server.poll() is None:
                    time.sleep(0.2)
                for home in (ada, bob):
                    carry(home, "connect", f"http://127.0.0.1:{port}", "--yes", *project, token=tokens[home])
            finally:
                server.terminate()
        with Memory("shop", bob) as memory:
            his = memory.entries()
        files = squash(" ".join(path.read_bytes().decode(errors="ignore") for path in bob.rglob("*") if path.is_file()))
    if "thecanaryisgreen" not in files:
        sys.exit("Nothing reached the teammate, so the counts would mean nothing.")
    # A model words an entry anew, so a sentence also counts as shared where an entry that rests on it is.
    ids = {name for entry in his for name in entry.ids}
    behind = [squash(span.quote) for entry in hers if ids.intersection(entry.ids) for span in entry.provenance]
    shared: Counter[str] = Counter()
    for label, language, text in ROWS:
        if squash(text) in files or any(quote in squash(text) or squash(text) in quote for quote in behind):
            shared.update([label, *([f"{label}, not in English"] if language != "en" else [])])
            shared[f"{label}, quoted"] += squash(text) in files
            if label == "personal":
                print("Shared:", text)
    print(f"personal {shared.pop('personal', 0)} of 100, project {shared['project']} of 100 {dict(shared)}")
    sys.exit(any(label.startswith("personal") for label in shared) or (has_model and shared["project"] < 90))


if __name__ == "__main__":
    main()
