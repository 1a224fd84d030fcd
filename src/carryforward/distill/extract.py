"""Boils one session down to its digest."""

from carryforward.distill import claims, salience, sentences
from carryforward.distill.cues import folded
from carryforward.distill.weights import Weights
from carryforward.records.archive import Transcript
from carryforward.records.claim import Claim
from carryforward.records.digest import Digest, Form, Highlight, Statement, Turn
from carryforward.records.entry import Ref, Span
from carryforward.records.kinds import Authority, Kind
from carryforward.records.session import Session, Speaker
from carryforward.text import fingerprint, one_line


def extract(session: Session, transcript: Transcript, weights: Weights) -> Digest:
    speakers = {event.speaker for event in session.events}
    digest = Digest(
        name=transcript.name,
        source=transcript.source,
        session_id=transcript.session_id,
        started=session.started,
        worked=session.has_person and not session.scripted,
        unheard=speakers == {Speaker.AGENT} and not session.scripted,
    )
    before = ""
    for event, loudness in zip(session.events, salience.score(session.events), strict=True):
        if event.speaker is Speaker.AGENT and event.text:
            before = event.text
        if event.speaker is not Speaker.PERSON or not event.text:
            continue
        ref = str(Ref(transcript.name, event.line, event.end_line))
        time = event.time or session.started
        digest.turns.append(Turn(event.id, Span(ref, transcript.source, event.words[:200], time)))
        if loudness.value >= 2:
            digest.highlights.append(Highlight(digest.turns[-1].span, loudness.value, loudness.reasons))
        typed = [sentence for sentence in sentences.split(event.text) if not sentence.code]
        claimed = claims.read(typed, before)
        covered = {number for claim in claimed for number in range(claim.first, claim.last + 1)}
        found: list[tuple[str, Claim | None]] = [
            (" ".join(sentence.text for sentence in typed[claim.first : claim.last + 1]), claim) for claim in claimed
        ]
        found += [(sentence.text, None) for number, sentence in enumerate(typed) if number not in covered]
        for text, claim in dict.fromkeys(found):
            lasting = max((weight for cue, weight in weights.cues.items() if cue in folded(text)), default=0.0)
            if lasting or (claim and not claim.passing):
                statement = Statement(
                    id=fingerprint(event.id, text, claim.text if claim else ""),
                    event=event.id,
                    session=transcript.name,
                    position=len(digest.statements),
                    span=Span(ref, transcript.source, text, time),
                    text=one_line((claim and claim.text) or text),
                    form=Form.SAID,
                    kind=(claim and claim.kind) or Kind.DECISION,
                    authority=Authority.HEARSAY if claim and claim.hearsay else Authority.PERSON,
                    lasting=lasting,
                    salience=loudness.value,
                    salience_reasons=loudness.reasons,
                    branch=event.branch,
                    claim=claim,
                )
                digest.statements.append(statement)
    return digest
