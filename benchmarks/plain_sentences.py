"""Which of some typed messages the rules put in the brief, with no model. Each is the one session of its own project.

    python benchmarks/plain_sentences.py benchmarks/plain_unseen.tsv

The rows are model-written and model-labelled: `lasting` or `passing`, a kind, and the message.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from carryforward import Memory


def is_briefed(message, folder, number):
    turns = [("user", "Have a look at the open work."), ("assistant", "Done."), ("user", message), ("assistant", "OK.")]
    chat = folder / f"{number}.jsonl"
    chat.write_text("".join(json.dumps({"role": role, "content": text}) + "\n" for role, text in turns), "utf-8")
    with Memory(project="p", home=folder / str(number)) as memory:
        memory.ingest([chat])
        return bool(memory.brief().items)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="print each one that is got wrong")
    args = parser.parse_args()
    briefed, total = Counter(), Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for number, row in enumerate(args.rows.read_text(encoding="utf-8").splitlines()):
            label, _, message = row.split("\t")
            given = is_briefed(message, Path(scratch), number)
            briefed[label] += given
            total[label] += 1
            if args.verbose and given != (label == "lasting"):
                print(label, message)
    print(", ".join(f"{briefed[label]} of {total[label]} {label} are briefed" for label in total))


if __name__ == "__main__":
    main()
