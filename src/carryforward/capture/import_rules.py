"""Takes rules in from the files that agents load."""

import re
from datetime import UTC, datetime
from pathlib import Path

from carryforward import repository
from carryforward.consolidating import consolidate
from carryforward.decoding import decode
from carryforward.distill.rules import digests
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.entry import Author, Entry
from carryforward.entries.steps import Amend
from carryforward.errors import CarryError, UnreadableError
from carryforward.privacy.redaction.redact import redact
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.store.rows import Transcript
from carryforward.text import fingerprint
from carryforward.transcripts import archiving
from carryforward.transcripts.formats import instructions
from carryforward.transcripts.reading import Document, reopen, source_of

_USUAL_FILES = (*repository.INSTRUCTION_FILES, repository.RULES, ".cursorrules", ".cursor/rules")
_RULE_FILES = (".md", ".mdc")
_LARGEST_FILE = 2**20
_GLOB = re.compile(r"(?:[^\s,\"'\[\]{]|\{[^}]{0,100}\}){1,200}")
_CHOICES = re.compile(r"\{([^}]{0,100})\}")


def usual_files(folder: Path) -> list[Path]:
    return [path for name in _USUAL_FILES if (path := repository.top(folder) / name).exists()]


def import_rules(space: Workspace, paths: list[Path]) -> dict[str, list[Entry]]:
    """The entries of each file. A file is archived, so that refs open; importing it again replaces what it said."""
    files = dict.fromkeys(file.resolve() for path in paths for file in _files_at(path))
    documents = [_document(file) for file in files]  # all are read before any is stored
    extractor = Extractor(space.home)
    for document in documents:
        with space.database.writing() as connection:
            transcript, _ = archiving.keep(connection, space.project, document)
            digests.put(connection, transcript, extractor.version, extractor.digest(transcript, document.session))
    found = _by_source(consolidate(space), documents)
    narrowed = [
        Amend(target=entry.id, bring_when=globs)
        for document in documents
        if (globs := _globs(document.data.decode()))
        for entry in found[document.source]
        if entry.bring_when != globs
    ]
    if narrowed:
        space.record(write_log.new(space, narrowed, Author(door="import")))
        found = _by_source(consolidate(space), documents)
    return found


def _files_at(path: Path) -> list[Path]:
    return sorted(file for file in path.rglob("*") if file.suffix in _RULE_FILES) if path.is_dir() else [path]


def _document(path: Path) -> Document:
    if path.stat().st_size > _LARGEST_FILE or not path.is_file() or path.suffix in (".json", ".jsonl"):
        raise CarryError(f"{path} is not a file of rules. For a transcript, use `carry ingest`.")
    try:
        text = redact(decode(path.read_bytes()))
    except UnreadableError as error:
        raise CarryError(f"{path}: {error}") from None
    source = source_of(path)
    known = Transcript(
        name="", session_id=fingerprint(source, length=16), source=source, format=instructions.NAME, started=_age(path)
    )
    return Document(source, text.encode(), reopen(known, text))


def _age(path: Path) -> datetime:
    """When it was last changed. A checkout makes every file look new, and it would overrule all that was said."""
    unchanged = repository.git(path.parent, "status", "--porcelain", "--", path.name) == ""
    committed = unchanged and repository.git(path.parent, "log", "-1", "--format=%ct", "--", path.name)
    return datetime.fromtimestamp(int(committed) if committed else path.stat().st_mtime, UTC)


def _by_source(entries: list[Entry], documents: list[Document]) -> dict[str, list[Entry]]:
    return {
        document.source: [
            entry for entry in entries if any(document.source == span.source for span in entry.provenance)
        ]
        for document in documents
    }


def _globs(text: str) -> tuple[str, ...]:
    """The paths that a rule is attached to. Cursor's front matter only looks like YAML: `globs: *.ts` is not."""
    head = "\n".join(instructions.front_matter(text)[1:-1])
    listed = re.search(r"^(?:globs|paths):(.*(?:\n\s{0,8}- .*)*)", head, re.MULTILINE)
    if not listed or re.search(r"^alwaysApply: *true", head, re.MULTILINE):
        return ()
    found: list[str] = []
    for glob in _GLOB.findall(listed[1]):
        choices = _CHOICES.search(glob)
        found += [glob.replace(choices[0], one.strip()) for one in choices[1].split(",")] if choices else [glob]
    return tuple(glob for glob in found if glob != "-")
