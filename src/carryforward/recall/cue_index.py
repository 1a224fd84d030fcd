"""The rows by which a prompt finds entries. `hook.matching` reads them."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from carryforward.hook.conditions import BRANCH, is_glob
from carryforward.hook.table import GLOBS, PHRASE, WORD
from carryforward.hook.words import keys
from carryforward.records.entry import Entry
from carryforward.records.history import History


def rows(entries: Sequence[Entry], history: History, written: Collection[str]) -> dict[str, object]:
    """`written` has the ids of the entries whose triggers are the person's own, each of which fires by itself."""
    phrases: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for entry in entries:
        for trigger in entry.bring_when if entry.id in written else ():
            if is_glob(trigger) or trigger.startswith(BRANCH):
                phrases[GLOBS].append((trigger, entry.id))
            elif found := keys(trigger):
                phrases[PHRASE + max(found, key=len)].append((trigger, entry.id))
    derived = {entry.id: set(keys(" ".join(entry.bring_when))) for entry in entries if entry.id not in written}
    counts = Counter(key for found in derived.values() for key in found)
    postings: dict[str, dict[str, float]] = defaultdict(dict)
    for name, own in derived.items():
        for key in own:
            if len(postings[WORD + key]) < 100:
                postings[WORD + key][name] = round(math.log(1 + (len(derived) + 60) / counts[key]), 2)
    return {**phrases, **postings}
