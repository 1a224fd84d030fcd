"""Turns what an author wants (a new entry, other words, a saved file) into steps, or refuses it."""

import secrets
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from carryforward.claims import classifying, conditions
from carryforward.claims.claim import Scope
from carryforward.entries import paths, places, schemas
from carryforward.entries.entry import Entry, by_any_id
from carryforward.entries.front_matter import Markdown
from carryforward.entries.imported import is_imported
from carryforward.entries.steps import Add, Amend, Keep, Put, Replace, Restore, Retire, Step
from carryforward.errors import InvalidError
from carryforward.kinds import Kind, Status, Tier
from carryforward.text import likeness, printable
from carryforward.tree import entry_file

_MOST_ALIASES = 8
_KEEP = {word: keep for keep, word in entry_file.CARRY.items()}


def cleaned(text: str) -> str:
    """However it was saved."""
    return printable(text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


class Planner:
    def __init__(self, entries: Sequence[Entry], files: Mapping[str, str], *, by_person: bool) -> None:
        self.entries, self.files, self._by_person = entries, files, by_person
        # A line of an agent's own memory is never taken over: the person's words make an entry of their own.
        self.active = [entry for entry in entries if entry.status is Status.ACTIVE and not is_imported(entry)]
        self.by_id = by_any_id(entries)
        self.by_file = {entry.file: entry for entry in entries if entry.file}

    def add(self, text: str, *, kind: str = "", key: str = "", folder: str = "", replaces: Sequence[str] = ()) -> Add:
        page = Markdown({"kind": kind or None, "key": key}, cleaned(text).strip())
        fields = schemas.entry_fields(page)
        replaced = [self._named(name) for name in replaces]
        step = Add(
            target=secrets.token_hex(5),
            text=page.body,
            kind=self._kind(page.body, fields.kind or classifying.kind_of(page.body)),
            key=fields.key or "",
        )
        if folder := f"{paths.plain(folder)}/".removeprefix(f"{paths.KNOWLEDGE}/").strip("/"):
            name = places.name(step.text, step.target)
            step = replace(step, file=paths.writable(f"{paths.KNOWLEDGE}/{folder}/{name}"))
        if replaced and all(entry.sharing.is_for_the_team for entry in replaced):  # an edit of the team's line
            step = replace(step, scope=Scope.PROJECT)
        elif replaced and any("scope" in entry.by_hand for entry in replaced):
            step = replace(step, scope=Scope.USER if replaced[0].scope is Scope.USER else Scope.PRIVATE)
        return replace(step, replaces=tuple(dict.fromkeys(one.id for one in (*replaced, *self._rivals(step)))))

    def holders(self, step: Add) -> list[Entry]:
        """The entries that its key holds now."""
        key = step.key or classifying.claim_of(step.text).key
        return [entry for entry in self.active if key and entry.key == key]

    def moment(self, steps: Sequence[Step], now: datetime) -> datetime:
        """Now; or just after what the steps end was said, should a transcript's clock have run ahead of ours."""
        ended = [name for step in steps if isinstance(step, Add) for name in step.replaces]
        ended += [step.target for step in steps if isinstance(step, Retire | Replace)]
        spans = (span for name in ended if name in self.by_id for span in self.by_id[name].provenance)
        return max([now, *(span.time + timedelta(microseconds=1) for span in spans if span.time)])

    def aliases(self, steps: Sequence[Step]) -> dict[str, tuple[str, ...]]:
        """An entry outlives the words that gave it its id, should those be forgotten or undone."""
        entries = (self.by_id[step.target] for step in steps if step.target in self.by_id)
        return {entry.id: entry.aliases[-_MOST_ALIASES:] for entry in entries if entry.aliases}

    def twin(self, step: Add) -> Entry | None:
        """The entry that says just this already."""
        found = (entry for entry in self.active if entry.tier is not Tier.SCRATCH or self._by_person)
        return next((entry for entry in found if likeness.identical(entry.text, step.text)), None)

    def reword(self, entry: Entry, text: str, *, key: str | None = None) -> list[Step]:
        """The same entry in other words; or, where the words change what it says, a new one in its place."""
        text = cleaned(text).strip()
        schemas.entry_fields(Markdown({}, text))
        claim = classifying.claim_of(text)
        on_topic = likeness.overlap(entry.text, text) > 0 or claim.key == entry.key is not None
        value_stays = entry.value in text.lower() or entry.value not in entry.text.lower()
        old = classifying.claim_of(entry.text)
        same_claim = (claim.key, claim.value, claim.negated) == (old.key, old.value, old.negated)
        same_end = conditions.ends(text, date.min) == conditions.ends(entry.text, date.min)
        if key is None and entry in self.active and on_topic and value_stays and same_claim and same_end:
            kind = self._kind(text, entry.kind)
            return [Amend(target=entry.id, text=text, kind=kind if kind is not entry.kind else None)]
        if key is None:
            key = entry.key if entry.key and on_topic and not claim.key and ".not_" not in entry.key else ""
        step = self.add(text, kind=entry.kind, key=key, replaces=[entry.id])
        spans = entry.provenance[:1] if entry.sharing.is_for_the_team else entry.provenance  # the others may be private
        said = next((span for span in spans if on_topic and span.ref.startswith(paths.SESSIONS)), None)
        kept = [Keep(target=step.target, keep=entry.kept)] if entry.kept is not None else []
        return [replace(step, source=said, file=entry.file), *kept]

    def keep(self, entry: Entry, keep: bool | None) -> list[Step]:
        restored: list[Step] = [Restore(target=entry.id)] if keep and entry.status is not Status.ACTIVE else []
        return [*restored, Keep(target=entry.id, keep=keep)] if restored or entry.kept is not keep else []

    def save(self, path: str, text: str) -> list[Step]:
        path, text = paths.writable(path), cleaned(text)
        return self.save_as(self.by_file.get(path), path, text) if paths.is_entry(path) else self.put(path, text)

    def save_as(self, entry: Entry | None, path: str, text: str, *, from_disk: bool = False) -> list[Step]:
        """An entry's file, or with None a new one. From disk, it may be a stale buffer."""
        fields, page = schemas.entry(paths.writable(path), text)
        try:
            return self._edit(entry, path, fields, page, from_disk) if entry else self._create(path, fields, page)
        except InvalidError as error:
            error.path, error.line = path, page.line_of(error.field)
            raise

    def named_in(self, path: str, text: str) -> Entry | None:
        return self.by_id.get(schemas.entry(path, text)[0].id)

    def put(self, path: str, text: str | None) -> list[Step]:
        if text is not None:
            text = text if text.endswith("\n") or not text else text + "\n"
            schemas.document(path, text)
            for other in self.files.keys() - {path}:
                one, two = sorted((f"{path}/".casefold(), f"{other}/".casefold()), key=len)
                if two.startswith(one):
                    raise InvalidError("path", f"{other} is in its way", path=path)
        return [Put(target=path, before=self.files.get(path), after=text)] if text != self.files.get(path) else []

    def remove(self, path: str) -> list[Step]:
        entry = self.by_file.get(path)
        return [Retire(target=entry.id)] if entry else self.put(path, None)

    def _create(self, path: str, fields: schemas.EntryFields, page: Markdown) -> list[Step]:
        step = self.add(page.body, kind=fields.kind or "", key=fields.key or "", replaces=fields.replaces)
        given = {name: getattr(fields, name) for name in ("carry", "tier", "bring_when", "do_not_bring_when")}
        given = {name: value for name, value in given.items() if value and value != "auto"}
        if self._by_person and fields.carry_value is not None:
            given["carry_value"] = fields.carry_value
        return [replace(step, file=path), *self._settings(step.target, given)]

    def _edit(
        self, entry: Entry, path: str, fields: schemas.EntryFields, page: Markdown, from_disk: bool
    ) -> list[Step]:
        shown = entry_file.fields(entry)
        stale = fields.revision if from_disk and fields.revision != entry_file.revision(shown) else ""
        given = {name: page.body if name == "text" else getattr(fields, name) for name in shown if name != "id"}
        changed = {
            name: value
            for name, value in given.items()
            if value is not None and value != shown[name] and not entry_file.was_shown(name, value, stale)
        }
        if fixed := next((name for name in entry_file.DERIVED if name in changed), None):
            raise InvalidError(fixed, f"carry keeps this field itself, so leave it as {shown[fixed]}")
        steps: list[Step] = []
        if "text" in changed or "key" in changed:
            steps = self.reword(entry, changed.get("text", entry.text), key=changed.get("key"))
        if "kind" in changed:
            changed["kind"] = self._kind(page.body, Kind(changed["kind"]))
        if entry.file not in (path, ""):
            changed["file"] = path
        target = steps[0].target if steps else entry.id
        merged = [Replace(target=self._named(name).id, by=target) for name in fields.replaces]
        return [*steps, *self._settings(target, changed), *merged]

    @staticmethod
    def _settings(target: str, given: Mapping[str, object]) -> list[Step]:
        amended = {name: value for name, value in given.items() if name not in ("text", "key", "carry")}
        steps: list[Step] = [replace(Amend(target=target), **amended)] if amended else []
        return [*steps, Keep(target=target, keep=_KEEP[str(given["carry"])])] if "carry" in given else steps

    def _rivals(self, step: Add) -> list[Entry]:
        claim = classifying.claim_of(step.text)
        if step.key and step.key != claim.key:
            return self.holders(step)
        return [] if claim.many or claim.negated else [one for one in self.holders(step) if one.value != claim.value]

    def _kind(self, text: str, kind: Kind) -> Kind:
        is_order = classifying.is_standing_order if kind is Kind.OPEN_LOOP else classifying.is_order
        disguised = not self._by_person and kind not in classifying.DIRECTIVES and is_order(text)
        return Kind.CONSTRAINT if disguised else kind

    def _named(self, name: str) -> Entry:
        if entry := self.by_id.get(name) or self.by_file.get(name.lstrip("/")):
            return entry
        raise InvalidError("replaces", f"no entry has the id or path {name[:100]}", "replaces: [3f9a1c07be]")
