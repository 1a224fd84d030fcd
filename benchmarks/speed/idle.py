"""What `carry ingest` costs with nothing new, in CPU time against a bare Python: `python -m benchmarks.speed.idle`."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path
from statistics import median

import carryforward
from benchmarks.speed.formats import ClaudeCode
from benchmarks.speed.history import FIRST_DAY
from benchmarks.speed.material import Material
from benchmarks.speed.process import run

LIMIT, ROUNDS = 10, 5
CARRY = [sys.executable, "-c", "from carryforward.cli import main; main()", "ingest"]
BARE = [sys.executable, "-c", "pass"]


def measure(top, files, *, in_git):
    """For each way of asking: the ratio of the first pass after one that took a session in, and the median."""
    work = top / "shop"
    history = top / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(work))
    work.mkdir(), history.mkdir(parents=True)
    env = {"HOME": str(top), "CARRY_HOME": str(top / "carry"), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
    env["PYTHONPATH"] = str(Path(carryforward.__file__).parents[1])
    for words in ("init -q", "-c user.name=A -c user.email=a@example.invalid commit -q --allow-empty -m A"):
        if in_git:
            subprocess.run(["git", *words.split()], cwd=work, env=env, check=True)
    material = Material("shop")

    def add(number):
        log = ClaudeCode(material, str(work), FIRST_DAY + timedelta(hours=number))
        log.prompt(material.prompt())
        log.reply(material.remark())
        (history / f"{log.id}.jsonl").write_bytes(log.take())

    for number in range(files):
        add(number)
    ways = {"no arguments": [], "PATH": [history], "PATH --project --json": [history, "--project", "shop", "--json"]}
    for number, (way, arguments) in enumerate(ways.items(), files):
        add(number)
        run([*CARRY, *arguments], work, env)
        pairs = [(run([*CARRY, *arguments], work, env).cpu, run(BARE, work, env).cpu) for _ in range(ROUNDS)]
        bare = median(cost for _, cost in pairs)
        yield way, pairs[0][0] / bare, median(cost for cost, _ in pairs) / bare


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, nargs="+", default=[300, 3000], help="the sizes of history")
    worst = 0
    for files in parser.parse_args().files:
        for in_git in (True, False):
            with tempfile.TemporaryDirectory() as top:
                for way, first, usual in measure(Path(top).resolve(), files, in_git=in_git):
                    place = "in git" if in_git else "no git"
                    print(f"{files:>5} files, {place}, {way:<22} first {first:5.1f}x, median {usual:5.1f}x", flush=True)
                    worst = max(worst, first, usual)
    print(f"The worst is {worst:.1f}x, and the limit {LIMIT}x.")
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
