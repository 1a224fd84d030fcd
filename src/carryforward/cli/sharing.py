"""Lists what a team would get of a project, and lets the person hold lines back or add some."""

from collections.abc import Sequence

import typer

from carryforward.claims.claim import Scope
from carryforward.cli.output import say, warn
from carryforward.cli.views import paragraph
from carryforward.edits import scoping
from carryforward.entries.clearance import is_to_be_asked
from carryforward.entries.entry import Entry, Sharing
from carryforward.project import lookup, write_log
from carryforward.project.workspace import Workspace
from carryforward.text import count, one_line


class Choice:
    """Nothing is changed until `save`."""

    def __init__(self, space: Workspace, entries: Sequence[Entry]) -> None:
        self._space = space
        self.cleared = [entry for entry in entries if entry.sharing is Sharing.CLEARED]
        self.undecided = [entry for entry in entries if is_to_be_asked(entry)]
        self._listed = [*self.cleared, *self.undecided]
        self._moves: dict[str, Scope] = {}

    def take(self, names: Sequence[str], scope: Scope) -> None:
        self._moves |= {lookup.named(self._space, name).id: scope for name in names}

    def show(self) -> None:
        going = [entry for entry in self._listed if self._goes(entry)]
        if going or not self._space.has_a_team:
            self._list(f"Your team will get {count(len(going), 'line')}", going)
        if staying := [entry for entry in self._listed if not self._goes(entry)]:
            self._list("These stay yours unless you share them", staying)

    def show_files(self) -> None:
        ledger = write_log.ledger(self._space)
        files, past = write_log.files(self._space, ledger), ledger.former_lines
        for path in sorted(files.keys() | past.keys()):
            say((f"\nYour team will get {path}:", "bold"))
            for line in files.get(path, "").splitlines():
                say(f"  {line}")
            if path in past:
                paragraph("Its history also has these lines, unless you `carry forget` them first:", "yellow", "  ")
            for line in past.get(path, ()):
                say(f"    {line}")

    def ask(self) -> None:
        if self.cleared:
            self._pick("Hold back which? (numbers, or all)", self.cleared, Scope.PRIVATE)
        if self.undecided:
            self._pick("Share which of those that stay yours? (numbers, or all)", self.undecided, Scope.PROJECT)

    def keep_the_rest(self) -> None:
        self._moves = {entry.id: Scope.PRIVATE for entry in self.undecided} | self._moves

    def save(self) -> None:
        for scope in (Scope.PRIVATE, Scope.PROJECT):
            if names := [name for name, wanted in self._moves.items() if wanted is scope]:
                scoping.move(self._space, names, scope)

    def _goes(self, entry: Entry) -> bool:
        return self._moves[entry.id] is Scope.PROJECT if entry.id in self._moves else entry.sharing.is_for_the_team

    def _list(self, heading: str, entries: Sequence[Entry]) -> None:
        say((f"\n{heading}{':' if entries else '.'}", "bold"))
        for entry in entries:
            words, ended = scoping.offered(entry), "" if entry.is_open else "; as history only"
            key = f"; key {one_line(entry.key)}" if entry.key else ""
            paragraph(f"{one_line(words.text)} ({entry.id}{key}{ended})", first=f"{self._listed.index(entry) + 1:>4}. ")
            if one_line(words.quote) != one_line(words.text):
                paragraph(f'quoting "{one_line(words.quote)}"', "dim", " " * 6)

    def _pick(self, question: str, among: Sequence[Entry], scope: Scope) -> None:
        numbered = {str(self._listed.index(entry) + 1): entry.id for entry in among}
        while True:
            answer = str(typer.prompt(question, default="none")).lower().replace(",", " ").split()
            words = [*numbered] if answer == ["all"] else [word.rstrip(".") for word in answer if word != "none"]
            if not (unknown := [word for word in words if word not in numbered]):
                self._moves |= {numbered[word]: scope for word in words}
                return
            warn(f"{unknown[0]} is not the number of one of those lines.")
