"""What the index is told about a session, and about an entry."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import msgspec

from carryforward.distill.claims.person import everyday_words
from carryforward.index import episodes, passages, words, work
from carryforward.index.shelf import Card, Shelves
from carryforward.records.archive import Transcript
from carryforward.records.entry import Entry, Ref
from carryforward.records.episode import Ending, Episode, Passage, Voice
from carryforward.records.session import Event, Session, Speaker

ENTRY = "entry"
_NEIGHBOURS = 2  # passages of dialogue on each side
_LONGEST_PROMPT = 8000
_LONGEST_EPISODE_PART = 60_000
_HEAD, _HEAD_WEIGHT = 400, 3
_MOST_TERMS = 600
_LONGEST_EDIT = 1000


def of_session(
    session: Session, transcript: Transcript, repeated: Collection[str], reward: float | None
) -> Iterator[tuple[Shelves, Card]]:
    """Events whose ids are in `repeated` are in the index already, from the session that this one was forked off."""
    events = [event for event in session.events if event.id not in repeated]
    position = 0
    for held in episodes.split(events):
        episode = work.describe(held, transcript, session.cwd)
        if reward is not None:
            episode.ending, episode.evidence, episode.reward = Ending.REWARDED, None, reward
        found = list(_passages(held, episode, position))
        position += len(found)
        talk = [passage for passage in found if passage.voice in (Voice.PERSON, Voice.AGENT)]
        files = [step.text for step in (*episode.changed, *episode.read)]
        for number, passage in enumerate(talk):
            if number and talk[number - 1].ref != passage.ref:
                passage.context = talk[number - 1].text
            card = _card(passage, transcript, files)
            card.near = talk[number - 1].text if number else ""
            around = talk[max(0, number - _NEIGHBOURS) : number] + talk[number + 1 : number + 1 + _NEIGHBOURS]
            card.far = "\n".join(other.text for other in around)
            yield Shelves.TALK, card
        for passage in found:
            if passage.voice in (Voice.TOOL, Voice.MACHINE):
                yield Shelves.OUTPUT, _card(passage, transcript, files)
        yield Shelves.EPISODES, _episode_card(episode, held, talk, transcript)


def of_entry(entry: Entry, agents: dict[str, str]) -> Card:
    """`agents` gives each transcript's format, by its name."""
    refs = [ref for span in entry.provenance if (ref := Ref.parse(span.ref))]
    return Card(
        key=entry.id,
        owner=entry.id,
        body=entry.id.encode(),
        text=entry_text(entry),
        near="\n".join(entry.bring_when),
        far="\n".join(span.quote for span in entry.provenance),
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
        texts, voice = passages.texts_of(event), passages.voice_of(event)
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
                closing=voice is Voice.AGENT and (following is None or following.speaker is not Speaker.AGENT),
            )
            position += 1


def _card(passage: Passage, transcript: Transcript, files: list[str]) -> Card:
    return Card(
        key=passage.id,
        owner=transcript.name,
        body=msgspec.json.encode(passage),
        text=passage.text,
        speaker=passage.name if passage.voice is not Voice.TOOL else "",
        episode=passage.episode,
        time=passage.time,
        agents=[transcript.format],
        kinds=[passage.voice.value],
        files=files,
    )


def _episode_card(episode: Episode, events: Sequence[Event], talk: list[Passage], transcript: Transcript) -> Card:
    prompts = [event.words[:_LONGEST_PROMPT] for event in events if passages.voice_of(event) is episode.set_by]
    files = [step.text for step in (*episode.changed, *episode.read)]
    edits = [edit for event in events if event.call for edit in event.call.edits if edit.old]
    code = [*files, *(fix.error for fix in episode.fixes)]
    code += [f"{edit.old[:_LONGEST_EDIT]}\n{edit.new[:_LONGEST_EDIT]}" for edit in edits]
    # Words count again for being in a prompt, and again for opening the first.
    parts = ([episode.task[:_HEAD]] * _HEAD_WEIGHT, prompts, [passage.text for passage in talk], code)
    text = "\n".join("\n".join(part)[:_LONGEST_EPISODE_PART] for part in parts)
    counts = Counter(filter(words.is_topical, words.terms_of(text)))
    episode.terms, episode.length = dict(counts.most_common(_MOST_TERMS)), counts.total()
    return Card(
        key=episode.id,
        owner=transcript.name,
        body=msgspec.json.encode(episode),
        text=text,
        episode=episode.id,
        events=[event.id for event in events],
    )
