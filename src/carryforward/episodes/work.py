"""What was done in an episode, and how it ended, as far as its transcript shows."""

import re
from collections import Counter
from collections.abc import Sequence

from carryforward.entries.entry import Ref
from carryforward.episodes import checks
from carryforward.episodes.checks import failed
from carryforward.episodes.episode import Cited, Ending, Episode, Fix, Source, voice_of
from carryforward.records.session import Act, Call, Event, Speaker
from carryforward.store.rows import Transcript
from carryforward.text import one_line, shorten, tokens
from carryforward.text.likeness import overlap
from carryforward.text.patterns import lazy
from carryforward.text.terms import term_set

_RESERVATION = lazy(r"\b(?:but|except|however|if|not|almost)\b|[?？]|但|けど", re.IGNORECASE)
_CHORES = lazy(
    r"\b(?:commit|push|merge|create|open|pr|branch|changes?|continue|ahead|proceed)\w{0,3}\b|\blift guard \w+", re.I
)
_FEWEST_TERMS = 2
_EXIT_STATUS = lazy(r"\W{0,3}(?:error: )?(?:process |command )?exit(?:ed with)? code", re.IGNORECASE)
# The person's verdict, at the start of their turn.
_PRAISE = lazy(
    r"\b(?:(?:that|it|this|now) work(?:s|ed)|works (?:now|great|well|fine)|looks (?:good|great)|lgtm|perfect)\b"
    r"|可以了|沒問題|没问题|動きました|直りました",
    re.IGNORECASE,
)
_COMPLAINT = lazy(
    r"\b(?:still (?:not|fail|broken|see|get|does|the same|happen)|(?:not|n't) work|same (?:error|problem|issue)"
    r"|you broke|revert (?:that|it|this))|n't work|還是不|还是不|直っていません|動きません",
    re.IGNORECASE,
)
_CLAIM = lazy(
    r"\b(?:done|fixed|implemented|completed?|successfully|resolved|pass(?:es|ing)?|added)\b|完成|完了|修正しました",
    re.IGNORECASE,
)
_REMOVES = lazy(r"(?:^|&& |; )rm ")
_LEADING_CD = lazy(r"\s{0,4}cd [^&;\n]{1,300}(?:&&|;)\s{0,4}")
_TRAILING_PIPE = lazy(r"(?: 2>&1)?(?: \| (?:head|tail)(?: -?\w{1,6}){0,2})?$")
_VERDICT_HEAD = 160
_LONGEST_TASK = 800
_LONGEST_COMMAND = 200
_LONGEST_ERROR = 160
_MOST_KEPT = 12
_MOST_STEPS = 60
_RETRY_WINDOW = 12  # later commands, among which a retry is looked for
_SAME_COMMAND = 2 / 3  # the overlap of a retry's words with those of what failed


def describe(events: Sequence[Event], transcript: Transcript, folder: str) -> Episode:
    """`folder` is where the session ran; paths are given from there."""
    work = Work(events, transcript.name, folder)
    spoken = [event for event in events if event.words and not event.call]
    prompt = next(
        (event for event in spoken if event.speaker is Speaker.PERSON or event.stand_in),
        spoken[0] if spoken else events[0],
    )
    ending, evidence = work.ending(prompt)
    changed, created = work.changed()
    return Episode(
        ref=Ref(transcript.name, events[0].line, max(event.end_line for event in events)),
        source=transcript.source,
        task=prompt.words[:_LONGEST_TASK],
        set_by=voice_of(prompt),
        time=prompt.time or transcript.started,
        tokens=sum(tokens(event.words) for event in events) + sum(_size(call) for _, call in work.calls),
        steps=tuple(
            work.step(f"{'' if call.shell else call.name} {work.command(call)}", event)
            for event, call in work.calls[:_MOST_STEPS]
        ),
        changed=changed,
        created=created,
        read=work.read({file.text for file in changed}),
        worked=work.worked(),
        fixes=work.fixes(),
        ending=ending,
        evidence=evidence,
    )


class Work:
    def __init__(self, events: Sequence[Event], name: str, folder: str) -> None:
        self.events, self.name = events, name
        self.prefixes = [folder.rstrip("/\\") + slash for slash in "/\\"] if len(folder) > 1 else []
        self.calls = [(event, event.call) for event in events if event.call]
        self.runs = [(event, call) for event, call in self.calls if checks.does_something(call)]

    def step(self, text: str, event: Event) -> Cited:
        return Cited(text.strip(), Ref(self.name, event.line, event.end_line))

    def local(self, text: str) -> str:
        for prefix in self.prefixes:
            text = text.replace(prefix, "")
        return text

    def command(self, call: Call) -> str:
        command = call.command[: _LONGEST_COMMAND * 4]
        if (moved := _LEADING_CD.match(command)) and "/" in moved[0]:
            command = command[moved.end() :]
        return shorten(_TRAILING_PIPE.sub("", self.local(command).strip()), _LONGEST_COMMAND)

    def changed(self) -> tuple[tuple[Cited, ...], tuple[str, ...]]:
        """The files, and those of them that were written whole. One that was written and then removed was scratch."""
        first: dict[str, Cited] = {}
        edits: Counter[str] = Counter()
        created: set[str] = set()
        for event, call in self.calls:
            for file in map(self.local, () if call.failed else call.changed):
                if file not in first and not any(edit.old for edit in call.edits):
                    created.add(file)
                first.setdefault(file, self.step(file, event))
                edits[file] += 1
        removals = " ".join(call.command for _, call in self.calls if call.shell and _REMOVES.search(call.command))
        kept = [file for file in first if file not in created or file.rpartition("/")[2] not in removals]
        ranked = sorted(kept, key=lambda file: (_is_outside(file), file in created, -edits[file]))[: _MOST_KEPT * 4]
        return tuple(first[file] for file in ranked), tuple(file for file in ranked if file in created)

    def read(self, changed: set[str]) -> tuple[Cited, ...]:
        steps = [
            self.step(self.local(file), event) for event, call in self.calls if not call.failed for file in call.read
        ]
        times = Counter(step.text for step in steps if step.text not in changed)
        first = {step.text: step for step in reversed(steps)}
        return tuple(first[file] for file, _ in times.most_common(_MOST_KEPT))

    def worked(self) -> tuple[Cited, ...]:
        last = {self.command(call): (event, call) for event, call in self.runs}
        passed = [self.step(command, event) for command, (event, call) in last.items() if not failed(call)]
        return tuple(passed[-_MOST_KEPT:])

    def fixes(self) -> tuple[Fix, ...]:
        found: dict[str, Fix] = {}
        for number, (event, call) in enumerate(self.runs):
            if failed(call) and (error := self.error(call)) and error not in found:
                found[error] = self._fix(event, call, error, self.runs[number + 1 : number + 1 + _RETRY_WINDOW])
        return tuple(sorted(found.values(), key=lambda fix: not fix.retry)[:_MOST_KEPT])

    def _fix(self, event: Event, call: Call, error: str, later: list[tuple[Event, Call]]) -> Fix:
        first = self.step(self.command(call), event)
        words = set(first.text.split())
        for number, (retry, again) in enumerate(later):
            others = set(self.command(again).split())
            if not failed(again) and overlap(words, others) >= _SAME_COMMAND:
                between = (edit for at, edit in self.calls if event.line < at.line < retry.line and not edit.failed)
                files = dict.fromkeys(self.local(file) for edit in between for file in edit.changed)
                ran = dict.fromkeys(self.command(one) for _, one in later[:number] if not failed(one))
                return Fix(first, error, self.step(self.command(again), retry), tuple(files), tuple(ran)[-2:])
        return Fix(first, error)

    def error(self, call: Call) -> str:
        lines = [line for line in call.output.split("\n") if line.strip() and not _EXIT_STATUS.match(line)]
        telling = next((line for line in lines if checks.names_an_error(line)), lines[-1] if lines else "")
        return one_line(self.local(telling))[:_LONGEST_ERROR]

    @property
    def last_prompt(self) -> Event | None:
        """The last that says more than to go on or to commit."""
        said = (event for event in reversed(self.events) if event.is_prompt)
        telling = (e for e in said if _PRAISE.search(e.text) or _COMPLAINT.search(e.text) or not is_a_chore(e.text))
        return next(telling, None)

    def ran_after(self, said: Event) -> bool:
        return any(event.line > said.line for event, _ in self.runs)

    @property
    def last_change(self) -> int:
        """Its line."""
        edits = ((event, file) for event, call in self.calls if not call.failed for file in call.changed)
        return max((event.line for event, file in edits if self.is_of_the_project(self.local(file))), default=0)

    def is_of_the_project(self, file: str) -> bool:
        """An agent keeps its plans and scratch files elsewhere."""
        return not (self.prefixes and _is_outside(file))

    def ending(self, prompt: Event) -> tuple[Ending, Cited | None]:
        """Only what came after the last change can speak for it."""
        start = max(prompt.line, self.last_change)
        after = [event for event in self.events if event.line > start and event.act is Act.SAY]
        for event in reversed(after if self.calls else []):
            head = event.text[:_VERDICT_HEAD]
            if voice_of(event) is not Source.PERSON or not (_COMPLAINT.search(head) or _PRAISE.search(head)):
                continue
            if _COMPLAINT.search(head) and event is self.last_prompt and not self.ran_after(event):
                return Ending.DISPUTED, self.step(head, event)
            if not _COMPLAINT.search(head) and not _RESERVATION.search(head) and event is self.last_prompt:
                return Ending.CONFIRMED, self.step(head, event)
            break  # what came after it may have changed their mind
        if found := checks.last(self.events, start):
            event, call = found
            return Ending.FAILING if failed(call) else Ending.CHECKED, self.step(self.command(call), event)
        said = [event for event in after if event.speaker is Speaker.AGENT]
        if said and _CLAIM.search(said[-1].text[:_LONGEST_TASK]):
            return Ending.CLAIMED, self.step("", said[-1])
        return Ending.UNKNOWN, None


def _size(call: Call) -> int:
    return tokens(call.command) + tokens(call.output) + sum(tokens(edit.old) + tokens(edit.new) for edit in call.edits)


def _is_outside(file: str) -> bool:
    return file.startswith(("/", "~"))


def is_a_chore(prompt: str) -> bool:
    """It names no work of its own."""
    return len(term_set(_CHORES.sub(" ", prompt[:_LONGEST_TASK]))) < _FEWEST_TERMS
