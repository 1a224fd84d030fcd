"""What made-up sessions say. Code and English come from Python's own library, so they compress as real text does."""

import base64
import random
import re
import sysconfig
import uuid
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path

ERRANDS = [
    "Fix the {a} {b} in {file}, it {fault}.",
    "can you add a {a} option to `{name}` and update the {b} tests?",
    "Why does `{name}` return the wrong {a} when the {b} is empty?",
    "look at {file} and tell me how the {a} gets to the {b}",
    "The {a} still {fault}.",
    "Move the {a} {b} out of {file}, then commit.",
    "no, I meant the {a}, not the {b}",
    "Review the changes to the {a} and open a PR.",
]
RULES = [
    "From now on, always check the {a} before the {b} runs, because {clause}.",
    "Never put the {a} in the {b}.",
    "We decided to keep the {a} {b} apart from `{name}`, since {clause}.",
    "I prefer a plain {a} to a {b} here.",
    "Every {a} should have its own {b}.",
    "Let's leave the {a} for later, after the {b} is merged.",
]
ASSENTS = ["yes", "ok, go ahead", "commit this", "continue", "looks good, push it", "はい、お願いします"]
REMARKS = [
    "Let me check how `{name}` handles the {a}.",
    "Now I'll update {file} — {clause}.",
    "The {a} in `{name}` {fault}, so {clause}.",
    "{sentence}",
    "{sentence}",
]
FINDINGS = [
    "The root cause is that {clause}.",
    "**{a} {b}** — `{name}` now uses the {b} instead of the {a}.",
    "Added `{name}` to {file}, with tests for the {a} ✅",
    "This only applies to the {a}, because {clause}.",
    "Want me to change the {b} as well?",
    # As in real reports, most sentences only say what was done.
    *[
        "`{name}` in {file} reads the {a} from the {b} and passes it on to the caller as a list.",
        "Updated the {a} tests in {file} to cover an empty {b}, a missing {a} and a very long {b}.",
        "**{a}**: moved `{name}` next to the {b} helpers, and renamed its {a} argument.",
    ]
    * 6,
]
FAULTS = ["times out", "returns a 500", "drops the last row", "is slow", "leaks a handle", "fails on empty input"]
NOT_THE_LIBRARY = {"site-packages", "dist-packages", "test", "tests", "idle_test", "encodings", "pydoc_data"}


@cache
def library():
    """The lines of each module."""
    top = Path(sysconfig.get_path("stdlib"))
    paths = sorted(path for path in top.rglob("*.py") if NOT_THE_LIBRARY.isdisjoint(path.relative_to(top).parts))
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in paths)
    return [text.split("\n") for text in texts if 8_000 < len(text) < 200_000]


@cache
def next_words():
    """For each word of the library's comments, those that follow it there."""
    found = defaultdict(list)
    for lines in library():
        comments = " ".join(line.lstrip(" #") for line in lines if line.lstrip().startswith("# "))
        for word, following in pairwise(re.findall(r"[a-z']{1,14}\b,?", comments.lower())):
            found[word].append(following)
    return found


class Material:
    """One project's files, names and topics."""

    def __init__(self, seed):
        chance = self.chance = random.Random(seed)
        modules = chance.sample(library(), 40)
        self.names = [name for lines in modules for name in re.findall(r"(?:def|class) (\w{6,})", "\n".join(lines))]
        self.topics = [word for name in self.names for word in re.findall(r"[A-Z]?[a-z]{4,}", name)]
        self.files = {f"src/{self.topic()}/{chance.choice(self.names).lower()}.py": lines for lines in modules}
        self.paths = list(self.files)

    def topic(self):
        return self.chance.choice(self.topics).lower()

    def file(self):
        return self.chance.choice(self.paths)

    def size(self, median, spread=1.0):
        """Most things are short, and a few are very long."""
        return max(1, round(median * self.chance.lognormvariate(0, spread)))

    def clause(self):
        words = ["the"]
        for _ in range(self.size(11, 0.4)):
            following = next_words().get(words[-1])
            words.append(self.chance.choice(following) if following and self.chance.random() < 0.85 else self.topic())
        return " ".join(words).rstrip(",")

    def sentence(self, frames):
        choose, clause = self.chance.choice, self.clause()
        blanks = {"a": self.topic(), "b": self.topic(), "name": choose(self.names), "file": self.file()}
        return choose(frames).format(**blanks, fault=choose(FAULTS), clause=clause, sentence=f"{clause.capitalize()}.")

    def prompt(self):
        kind = self.chance.random()
        if kind < 0.2:
            return self.chance.choice(ASSENTS)
        said = [self.sentence(RULES if kind < 0.3 else ERRANDS)]
        said += [self.sentence([*ERRANDS, *["{sentence}"] * 8]) for _ in range(self.size(2) - 1)]
        return " ".join(said) + (f"\n\nHere is the output:\n{self.log(self.size(10))}" if kind > 0.9 else "")

    def remark(self):
        return " ".join(self.sentence(REMARKS) for _ in range(self.size(1.4, 0.7)))

    def report(self):
        items = "".join(f"\n- {self.sentence(FINDINGS)}" for _ in range(self.size(4.5, 0.8)))
        return f"{self.remark()}\n\n## Summary\n{items}\n\n{self.sentence(FINDINGS)}"

    def code(self, file, count):
        lines = self.files[file]
        start = self.chance.randrange(max(1, len(lines) - count))
        return lines[start : start + count]

    def log(self, count):
        choose, lines = self.chance.choice, []
        for _ in range(count):
            file = self.file()
            lines.append(
                f"{file}:{self.size(200)}:{choose(self.files[file])}"
                if count % 2
                else f"tests/test_{file[4:]}::test_{choose(self.names)} PASSED ({self.size(30)} ms)"
            )
        return "\n".join(lines)

    def noise(self, length):
        return base64.b64encode(self.chance.randbytes(length * 3 // 4)).decode()

    def id(self):
        return str(uuid.UUID(int=self.chance.getrandbits(128), version=4))
