"""What the index is told about a session, and about an entry."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct

from carryforward.claims.person import everyday_words
from carryforward.entries.card import Card
from carryforward.entries.entry import Entry, Ref
from carryforward.episodes import cards, splitting, work
from carryforward.episodes.episode import Ending, Episode, Passage, Source, voice_of
from carryforward.recall.index import passages, words
from carryforward.recall.index.filters import ENTRY
from carryforward.recall.index.text_index import Document, number_of
from carryforward.records.session import Event, Session, Speaker
from carryforward.store.rows import Transcript
from carryforward.text import sentences, squash
from carryforward.transcripts.pasted import pasted_rows

_GAP = 2  # positions left empty after an episode, so that the next is not its context
_LONGEST_PROMPT = 8000
_LONGEST_EPISODE_PART = 16_000
_HEAD, _HEAD_WEIGHT = 400, 3
_QUOTES = 2
_START = 30  # letters
_MOST_TERMS = 400
_LONGEST_EDIT = 600


class Described(Struct):
    """A session's documents."""

    events: list[int]  # the numbers of all its events
    said: list[Document]
    output: list[Document]  # its tool calls and machine text
    tasks: list[Document]


def of_session(
    session: Session,
    transcript: Transcript,
    repeated: Collection[int] = (),
    reward: float | None = None,
    made: Sequence[Card] | None = None,
) -> Described:
    """Events whose numbers are in `repeated` are in the index already, from the session that this one was forked off.

    `made` are its cards, where the caller has them.
    """
    numbers = [number_of(event.id) for event in session.events]
    events = [event for event, number in zip(session.events, numbers, strict=True) if number not in repeated]
    said: list[Document] = []
    output: list[Document] = []
    tasks: list[Document] = []
    made = cards.of(session, transcript.name) if made is None else made
    position, worked = 0, [(Ref.parse(card.ref), card) for card in made]
    for held in splitting.split(events):
        episode = work.describe(held, transcript, session.cwd)
        episode.card = next((card for ref, card in worked if ref and ref.first <= held[-1].line <= ref.last), None)
        if reward is not None:
            episode.ending, episode.evidence, episode.reward = Ending.REWARDED, None, reward
        found = list(_passages(held, episode, position))
        position += len(found)
        talk = [passage for passage in found if passage.voice in (Source.PERSON, Source.AGENT)]
        for before, passage in pairwise(talk):
            passage.context = before.text if before.ref != passage.ref else ""
        said += [_document(passage, n, transcript) for n, passage in enumerate(talk, len(said) + _GAP * len(tasks))]
        rest = (one for one in found if one.voice in (Source.TOOL, Source.MACHINE))
        output += [_document(one, one.position, transcript) for one in rest]
        tasks.append(_episode_document(episode, len(tasks), held, talk))
    return Described(numbers, said, output, tasks)


def of_entry(entry: Entry, agents: dict[str, str]) -> Document:
    """`agents` gives each transcript's format, by its name."""
    refs = [ref for span in entry.provenance if (ref := Ref.parse(span.ref))]
    texts = [entry_text(entry), *(span.quote for span in entry.provenance[:_QUOTES] if span.quote not in entry.text)]
    held = "\n".join(texts).casefold()
    texts += [trigger for trigger in entry.bring_when if trigger.casefold() not in held]
    return Document(
        owner=entry.id,
        body=msgspec.msgpack.encode(entry.id),
        text=words.indexed("\n".join(texts)),
        time=entry.said,
        agents=sorted({agents[ref.name] for ref in refs if ref.name in agents}),
        kinds=[ENTRY, entry.kind.value],
        files=[
            word
            for word in (*entry.bring_when, *entry.text.replace("`", " ").split())
            if "/" in word or "." in word[:-1]
        ],
    )


def entry_text(entry: Entry) -> str:
    """With the words that somebody would use who needs its key, and does not know its value."""
    return " ".join([entry.text, *([entry.key.partition(".")[2], *everyday_words(entry.key)] if entry.key else [])])


def _passages(events: Sequence[Event], episode: Episode, position: int) -> Iterator[Passage]:
    for event, following in zip(events, [*events[1:], None], strict=True):
        texts, voice = passages.texts_of(event, whole=episode.reward is not None), voice_of(event)
        typed = _typed(event) if voice is Source.PERSON and "\n" in event.text else None
        for text, is_code in texts:
            yield Passage(
                ref=Ref(episode.ref.name, event.line, event.end_line),
                source=episode.source,
                episode=episode.id,
                position=position,
                voice=voice,
                text=text,
                name=event.name,
                time=event.time or episode.time,
                parts=len(texts),
                code=is_code,
                pasted=typed is not None and not any(words in squash(text) for words in typed),
                closing=voice is Source.AGENT and (following is None or following.speaker is not Speaker.AGENT),
            )
            position += 1


def _typed(event: Event) -> list[str]:
    """The start of each sentence that the person typed."""
    parts = sentences.split(event.text)
    rows = pasted_rows(parts)
    return [start for part in parts if part.row not in rows and (start := squash(part.text)[:_START])]


def _document(passage: Passage, position: int, transcript: Transcript) -> Document:
    return Document(
        owner=transcript.name,
        position=position,
        body=msgspec.msgpack.encode(passage),
        text=words.indexed(passage.text),
        speaker=words.indexed(passage.name) if passage.name and passage.voice is not Source.TOOL else "",
        episode=passage.episode,
        time=passage.time,
        agents=[transcript.format],
        kinds=[passage.voice.value],
    )


def _episode_document(episode: Episode, position: int, events: Sequence[Event], talk: list[Passage]) -> Document:
    prompts = [event.words[:_LONGEST_PROMPT] for event in events if voice_of(event) is episode.set_by]
    files = [step.text for step in (*episode.changed, *episode.read)]
    edits = [edit for event in events if event.call for edit in event.call.edits if edit.old]
    code = [*files, *(fix.error for fix in episode.fixes)]
    code += [f"{edit.old[:_LONGEST_EDIT]}\n{edit.new[:_LONGEST_EDIT]}" for edit in edits]
    # Words count again for being in a prompt, and again for opening the first.
    parts = ([episode.task[:_HEAD]] * _HEAD_WEIGHT, prompts, [passage.text for passage in talk], code)
    text = words.indexed("\n".join("\n".join(part)[:_LONGEST_EPISODE_PART] for part in parts))
    counts = Counter({term: n for term, n in Counter(words.analyzed(text)).items() if words.is_topical(term)})
    episode.terms, episode.length = dict(counts.most_common(_MOST_TERMS)), counts.total()
    return Document(
        owner=episode.ref.name,
        position=position,
        body=msgspec.msgpack.encode(episode),
        text=text,
        episode=episode.id,
        files=files,
        events=[number_of(event.id) for event in events],
    )
