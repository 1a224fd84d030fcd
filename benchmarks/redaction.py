"""What redaction catches of made-up secrets, what it takes from real transcripts, and what it costs.

python -m benchmarks.redaction FOLDER
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks import redaction_sentences
from benchmarks.made_up_secrets import SHAPES, make
from carryforward.privacy.redaction.redact import redact

_TRIALS = 200
_PLACES: dict[str, Callable[[str], str]] = {
    "prompt": lambda text: json.dumps({"role": "user", "content": f"Try again with {text} and tell me."}),
    "tool output": lambda text: json.dumps({"output": json.dumps({"stdout": f"ok\n{text}\ndone"})}),
}
# Repeated to fill one line: a near miss, an endless value or an endless escape for each family of rules.
_HOSTILE = ["sk-", "eyJ", "token=", 'password:"', "key is ", "://a:", "Cookie: a=", 'data":"', "\\", "a", "密码是"]
_HOSTILE_BYTES = 1_000_000
_MARK = re.compile(r"\[redacted:([a-z-]+)\]")


def report_caught(seed: int) -> None:
    rng = random.Random(seed)
    for place, wrap in _PLACES.items():
        secrets = [(kind, make(kind, rng)) for kind in SHAPES for _ in range(_TRIALS)]
        missed = Counter(kind for kind, secret in secrets if secret.shows_in(redact(wrap(secret.text))))
        caught = len(secrets) - missed.total()
        print(f"{place}: caught {caught} of {len(secrets)} in {len(SHAPES)} kinds; missed {dict(missed)}")


def report_sentences() -> None:
    for name in ("tuned", "unseen"):
        sentences = redaction_sentences.load(name)
        handed = [one for one in sentences if one.secrets]
        missed = [one.text for one in handed if one.shows_in(redact(one.text))]
        changed = [one.text for one in sentences if not one.secrets and redact(one.text) != one.text]
        print(f"{name} sentences: caught {len(handed) - len(missed)} of {len(handed)}; missed {missed}")
        print(f"{name} talk: changed {len(changed)} of {len(sentences) - len(handed)}: {changed}")


def report_real(folder: Path) -> None:
    removed: Counter[str] = Counter()
    size = damaged = unstable = 0
    redacting = redacting_json = parsing = 0.0
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        text = path.read_bytes().decode("utf-8", "replace")
        size += path.stat().st_size
        clean, cost = _timed(redact, text)
        redacting += cost
        parsed, parse_cost = _timed(_count_json, text)
        if parsed and text.startswith("{"):
            redacting_json += cost
            parsing += parse_cost
        removed += Counter(_MARK.findall(clean)) - Counter(_MARK.findall(text))
        damaged += _count_json(clean) != parsed or clean.count("\n") != text.count("\n")
        unstable += redact(clean) != clean
    print(f"removed from {size / 1e6:.0f} MB: {dict(removed.most_common())}")
    print(f"files that lost a line or valid JSON: {damaged}; that a second pass changes: {unstable}")
    print(f"speed: {size / 1e6 / redacting:.0f} MB per CPU second")
    if parsing:
        print(f"time against json.loads on the same files: {redacting_json / parsing:.2f}x")


def report_hostile() -> None:
    for piece in _HOSTILE:
        line = piece * (_HOSTILE_BYTES // len(piece))
        small, large = _timed(redact, line)[1], _timed(redact, line * 10)[1]
        print(f"10 MB line of {piece!r}: {large:.2f} s, {large / small:.0f}x the time of 1 MB")


def _count_json(text: str) -> int:
    """How many JSON documents the text holds: itself, or else its lines."""
    return _is_json(text) or sum(_is_json(line) for line in text.split("\n") if line.startswith("{"))


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def _timed(work, text):
    start = time.process_time()
    return work(text), time.process_time() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="real transcripts")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    report_caught(arguments.seed)
    report_sentences()
    report_real(arguments.folder)
    report_hostile()
