"""Walks every pattern in the package for backtracking: python -m benchmarks.reliability.patterns

Each is run on texts made from its own repeats, at two sizes. One whose time grows faster than the text is then allowed
only if the product never hands it a long text. Exits with 1 if any is left.
"""

import ast
import gc
import os
import pkgutil
import re
import signal
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path

import carryforward
from benchmarks.reliability import pumps

SMALL, LARGE = 1_500, 6_000
SHORT = 5_000  # characters; at this length even a quadratic pattern takes a fraction of a second
_METHODS = ("match", "fullmatch", "search", "findall", "finditer", "sub", "subn", "split")
_PACKAGE = Path(carryforward.__file__).parent
_compile = re.compile


class Watched:
    """A compiled pattern that notes how it is used."""

    def __init__(self, pattern: re.Pattern, place: str) -> None:
        self.compiled, self.place, self.methods, self.longest = pattern, place, set(), -1

    def __getattr__(self, name: str):
        method = getattr(self.compiled, name)

        def call(*given, **named):
            text, *span = given[1:2] if name.startswith("sub") else given[:1] if name == "split" else given
            self.methods.add(name)
            self.longest = max(self.longest, min([len(text), *span[1:]]) - sum(span[:1]))
            return method(*given, **named)

        return call if name in _METHODS else method


WATCHED: dict[tuple[object, int], Watched] = {}


def watch(pattern, flags: int, place: str) -> Watched:
    if isinstance(pattern, Watched):
        return pattern
    if (pattern, flags) not in WATCHED:
        WATCHED[pattern, flags] = Watched(_compile(pattern, flags), place)
    return WATCHED[pattern, flags]


def _watching(name: str):
    """In place of a function of `re`. Other packages get the real one."""
    real, before_flags = getattr(re, name), {"compile": 0, "sub": 3, "subn": 3, "split": 2}.get(name, 1)

    def function(pattern, *given, flags=0, **named):
        caller = sys._getframe(1)
        if not caller.f_code.co_filename.startswith(str(_PACKAGE)):
            return real(pattern, *given, **named, **({"flags": flags} if flags else {}))
        if caller.f_code.co_name == "compile_pattern":
            caller = caller.f_back
        place = f"{Path(caller.f_code.co_filename).relative_to(_PACKAGE)}:{caller.f_lineno}"
        watched = watch(pattern, flags or sum(given[before_flags:]), place)
        return watched if name == "compile" else getattr(watched, name)(*given[:before_flags], **named)

    return function


def collect() -> None:
    """Those that are compiled on import, and those written out in a call. `exercise` adds the ones built on demand."""
    for name in ("compile", *_METHODS):
        setattr(re, name, _watching(name))
    import_module("carryforward.text.patterns").lazy = re.compile
    for module in pkgutil.walk_packages([str(_PACKAGE)], "carryforward."):
        # Those that need an extra, or that run on import, have no patterns.
        if not any(part in module.name for part in ("__main__", ".migrations.env", ".adapters.", ".meaning")):
            import_module(module.name)
    # These are compiled at first use.
    phrases = import_module("carryforward.text.phrases").Phrases
    for number, listing in enumerate([one for one in gc.get_objects() if type(one) is phrases]):
        listing.compiled.place += f" number {number}"
    import_module("carryforward.claims.traits").patterns("i we my")
    import_module("carryforward.claims.settings")._patterns()
    for path in _PACKAGE.rglob("*.py"):
        _read_uses(path)
    # These are only ever matched where an anchor was found.
    for rule in import_module("carryforward.privacy.redaction.secret_patterns").RULES:
        for watched in filter(None, (rule.pattern, rule.more)):
            watched.methods.add("match")
    for holder in gc.get_objects():
        if isinstance(vars(type(holder)).get("pattern"), cached_property):
            _ = holder.pattern


def _read_uses(path: Path) -> None:
    source, file = path.read_text(encoding="utf-8"), path.relative_to(_PACKAGE)
    module = sys.modules.get(".".join(("carryforward", *file.with_suffix("").parts)).removesuffix(".__init__"))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _METHODS:
            owner = getattr(node.func.value, "id", "")
            if owner == "re" and isinstance(node.args[0], ast.Constant):
                flags = sum(re.RegexFlag.__members__.get(ast.unparse(one).removeprefix("re."), 0) for one in node.args)
                watch(node.args[0].value, flags, f"{file}:{node.lineno}").methods.add(node.func.attr)
            elif isinstance(found := getattr(module, owner, None), Watched):
                found.methods.add(node.func.attr)
            elif isinstance(getattr(found, "compiled", None), Watched):
                found.compiled.methods.add(node.func.attr)


def exercise(texts: list[str], scratch: Path) -> None:
    from benchmarks.reliability import doors
    from carryforward.cli.commands.demo import EXAMPLE

    os.chdir(scratch)
    os.environ.clear()
    os.environ.update(HOME=str(scratch), PATH=os.defpath)
    with carryforward.Memory(home=scratch / "home") as memory:
        memory.ingest(EXAMPLE)
        for number, text in enumerate(texts):
            doors.ingest(memory, scratch / str(number), list(doors.transcripts(text)))
            doors.ask(memory, text)
            doors.edit(memory, text)


def seconds(watched: Watched, methods: set[str], text: str) -> float:
    pattern = watched.compiled
    given = text if isinstance(pattern.pattern, str) else text.encode("latin-1", "replace")
    run = pattern.findall if methods - {"match", "fullmatch"} or not methods else getattr(pattern, min(methods))
    start = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
    with suppress(TimeoutError):
        run(given)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - start


def worst_text(watched: Watched, methods: set[str]) -> str:
    """One on which four times the text takes over eight times as long, twice over."""
    sizes = (pumps.texts(watched.compiled, size) for size in (SMALL, LARGE, 4 * LARGE))
    for small, large, huge in zip(*sizes, strict=True):
        first = seconds(watched, methods, small)
        if first > 0.25:
            return large
        # Asked again with a longer text, since a repeat with a bound of some hundreds looks quadratic at first.
        second = seconds(watched, methods, large) if first > SMALL / 1e7 else 0
        if second > 8 * first and seconds(watched, methods, huge) > min(8 * second, 0.25):
            return large
    return ""


def _give_up(*_: object) -> None:
    raise TimeoutError


def main() -> int:
    signal.signal(signal.SIGVTALRM, _give_up)
    collect()
    with tempfile.TemporaryDirectory() as folder:
        exercise([filler * (2 * SHORT // len(filler)) for filler in ("x1", "use tabs, ", "Go. Stop? ")], Path(folder))
    by_place = defaultdict(set)  # those that one line compiles are used alike
    for watched in WATCHED.values():
        by_place[watched.place] |= watched.methods
    for watched in (one for one in WATCHED.values() if one.longest < 0):
        watched.longest = max(one.longest for one in WATCHED.values() if one.place == watched.place)
    slow = {one: text for one in WATCHED.values() if (text := worst_text(one, one.methods or by_place[one.place]))}
    exposed = [one for one in slow if not 0 <= one.longest <= SHORT]
    for one in sorted(slow, key=lambda one: (one in exposed, one.place)):
        given = f"given {one.longest:,} characters" if one.longest >= 0 else "not reached"
        print("FAILS" if one in exposed else "short", one.place, given, repr(slow[one][:24]), ascii(one.pattern)[:110])
    print(f"{len(WATCHED)} patterns: {len(slow)} are slower than linear, and {len(exposed)} of those may get long text")
    return int(bool(exposed))


if __name__ == "__main__":
    sys.exit(main())
