"""Finds a model's quote in the transcript. What is stored is the transcript's text, never the model's copy of it."""

import re
from bisect import bisect_right
from itertools import accumulate

from carryforward.distill.model.condense import ShownTurn
from carryforward.distill.rules.assent import confirms
from carryforward.entries.digest import Digest, Form
from carryforward.entries.entry import Ref, Span
from carryforward.entries.steps import Quote
from carryforward.kinds import Authority
from carryforward.records.session import Act, Event, Speaker
from carryforward.text import sentences, squash
from carryforward.transcripts.pasted import pasted_rows

_LONGEST_SENTENCE = 350  # characters; of a longer one, only the words that the model chose are quoted
_FORMS = {Act.ANSWER: Form.ANSWER, Act.REJECT: Form.OBJECTION, Act.PLAN: Form.PLAN, Act.TODO: Form.TODO}


def evidence(line: ShownTurn, digest: Digest, quote: str, assent: str) -> Quote | None:
    """None where the line's event does not hold the quote."""
    event = line.event
    found = _locate(quote, event)
    if found is None:
        return None
    words, pasted = found
    agreed = None
    if event.speaker is Speaker.PERSON:
        authority, form = (Authority.HEARSAY, Form.PASTED) if pasted else (Authority.PERSON, Form.SAID)
    elif line.reply and (agreed := _assent(event, words, line.reply, assent, digest)):
        authority, form = Authority.ACCEPTED, Form.PROPOSAL
    else:
        authority, form = Authority.AGENT, Form.REPORT
    return Quote(
        event=event.id,
        session=digest.name,
        turn=line.turn,
        span=_span(event, words, digest),
        assent=agreed,
        authority=authority,
        form=form if form is Form.PASTED else _FORMS.get(event.act, form),
        branch=event.branch,
    )


def _assent(proposal: Event, proposed: str, reply: Event, claimed: str, digest: Digest) -> Span | None:
    if reply.act is Act.APPROVE:
        return _span(reply, reply.text or "(approved the plan)", digest) if proposal.act is Act.PLAN else None
    if reply.act is Act.REJECT or proposal.act is Act.TODO:
        return None
    words, pasted = _locate(claimed, reply) or ("", True)
    if pasted or not confirms(reply.text if reply.act is Act.ANSWER else words, proposed, proposal.text):
        return None
    return _span(reply, words, digest)


def _locate(quote: str, event: Event) -> tuple[str, bool] | None:
    """The whole sentences that hold the quote, whatever its case and punctuation, and whether they were pasted."""
    wanted = squash(quote)
    if not wanted:
        return None
    if event.act is Act.ANSWER:
        return (event.words, False) if wanted in squash(event.words + event.detail) else None
    parts = sentences.split(event.text)
    flat = [squash(part.text) for part in parts]
    start = "".join(flat).find(wanted)
    if start < 0:
        # The model may have copied a list's number along with its item.
        unnumbered = wanted.lstrip("0123456789")
        return _locate(unnumbered, event) if unnumbered != wanted and wanted in squash(event.text) else None
    ends = list(accumulate(map(len, flat)))
    first, last = bisect_right(ends, start), bisect_right(ends, start + len(wanted) - 1)
    offsets = [0]
    for part in parts[: last + 1]:
        offsets.append(event.text.index(part.text, offsets[-1]) + len(part.text))
    words = event.text[offsets[first + 1] - len(parts[first].text) : offsets[-1]]
    if len(words) > _LONGEST_SENTENCE and (cut := re.search(r"[\W_]*+".join(wanted), words, re.IGNORECASE)):
        words = cut[0]
    pasted = pasted_rows(parts)
    return words, any(part.row in pasted for part in parts[first : last + 1])


def _span(event: Event, quote: str, digest: Digest) -> Span:
    return Span(str(Ref(digest.name, event.line, event.end_line)), digest.source, quote, event.time or digest.started)
