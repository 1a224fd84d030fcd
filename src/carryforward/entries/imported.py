"""How an entry that came from an agent's own memory is told from the others."""

from carryforward.entries.entry import Entry
from carryforward.store.records import MemoryFile
from carryforward.text import file_name

MEMORY = "memory/"  # begins its ref


def ref_of(file: MemoryFile) -> str:
    return f"{MEMORY}{file.client}/{file_name(file.path)}"


def is_imported(entry: Entry) -> bool:
    return any(span.ref.startswith(MEMORY) for span in entry.provenance)
