"""What the person marks as private within a session: a <private> block, or words such as "don't save this"."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from carryforward.hook.wording import PRIVATE_SESSION
from carryforward.privacy import spelling
from carryforward.privacy.scrubbing import Scrubber, tombstone
from carryforward.records.session import Event, Session, Speaker
from carryforward.text import PRIVATE_MARK, sentences
from carryforward.text.patterns import lazy
from carryforward.text.terms import term_set

# Lists of phrases to erase, the most thorough first. A later one is for a log that the earlier ones would break.
Wordings = list[list[str]]

_OPENS, _CLOSES = (rf"(?:<|\\{{1,4}}u003c){end}private(?:>|\\{{1,4}}u003e)" for end in ("", r"\\?/"))
_TAG = re.compile(rf"(?<!`)(?:({_OPENS})|{_CLOSES})".encode(), re.IGNORECASE)
_ANY_BLOCK = re.compile(rb"/(?:private|PRIVATE|Private)[>\\]")
_END_OF_STRING = re.compile(rb'(?<!\\)(?:\\\\)*"|\n')
# One that is never closed runs to the end of the turn. A program's log prints the bare tag within a line.
_UNCLOSED = lazy(r"(?:(?:^|\n|[.!?] ) *<private>|(?<= )<private>(?=\w))(.*)", re.IGNORECASE | re.DOTALL)

_THIS = r"(?:(?:any of |all of )?(?:this|that|it)|the following|what follows|what i(?: say|'m about to say)(?: next)?)"
_SESSION = r"(?:anything (?:from|in|of) )?(?:this|our)(?: whole| entire)? (?:session|conversation|chat)"
_WHAT = rf"(?:{_SESSION}|{_THIS}(?: (?:part|bit|message|one|next part|next bit))?)"
_MEMORY = r"(?:(?:to|into) (?:long-term )?memory|(?:to|into|in) your (?:memory|notes)|for later|anywhere)"
_REQUEST = lazy(
    r"(?:^|(?<=[.!?:;,—(\n。！？])|(?<= -)) *(?:(?:and|but|please|also|oh|just|btw|let['’]?s),? ){0,3}(?:"
    rf"(?:do not|don['’]?t|never|no need to|i['’]?d rather you didn['’]?t) "
    rf"(?:\w+ or )?(?:remember|memori[sz]e|save|store|record"
    rf"|log(?= this,? but )|(?:keep|add|put|commit)(?=.{{0,40}} {_MEMORY}))"
    rf"(?: {_WHAT}(?: {_MEMORY})?|(?=:))|(?:keep|leave) {_WHAT} (?:out of (?:your )?memory|off the record)"
    rf"|{_WHAT} (?:should(?: not|n['’]?t)|must(?: not|n['’]?t)|is not to) be (?:saved|remembered|recorded|stored)"
    r"|(?:(?:this|that) is |strictly )?off the record(?:,(?= ))?"
    r"|no (?:guardes|recuerdes|memorices) (?:esto|eso)(?: en (?:la|tu) memoria)?"
    r"|não (?:salve|guarde|memorize) (?:isso|isto)(?: na memória)?|non (?:salvare|ricordare|memorizzare) questo"
    r"|(?:ne (?:retiens|mémorise|sauvegarde)|n['’]enregistre) pas (?:ça|ceci|cela)(?: en mémoire)?"
    r"|(?:merke? dir|speichere?) das(?: bitte)? nicht|(?:bitte )?nicht (?:speichern|merken)(?=:)"
    r"|не (?:запоминай|сохраняй)(?:те)? это"
    r"|(?:これ|この話|以下)は(?:覚え|記憶し|記録し|保存し)ないで(?:ください)?|请?(?:不要|别)(?:记住|记录|保存)(?:这个|这条|以下内容)"
    r")(?:,? please)?(?:(?<=,)|(?= *(?:$|[.!:;—)\n。！：，、]|- |, (?:but|it|i|okay|ok|please)\b|but )))",
    re.IGNORECASE,
)
# Words that could only be said to the agent. Without them, "don't save it" may be said of the program.
_OF_THE_AGENT = lazy(
    "memor|remember|off the record|confidential|private|sensitive|between us|your notes|following|anywhere", re.I
)
_CONDITION = lazy(r"\b(?:if|when|whenever|unless|otherwise|else|once|in case|on \w+)\b", re.IGNORECASE)
_SENTENCE_END = lazy(r"[.!?\n。！？]")
_NAMES_THE_SESSION = lazy(_SESSION, re.IGNORECASE)
_VALUE, _IS_LITERAL = lazy(r"\w[\w.@/-]{3,200}\w"), lazy(r"[.@/_\d]")
_TYPED_ENDS = 600  # characters; the middle of a long turn is a paste
_FEWEST_WORDS = 3  # of a sentence that is erased wherever the session has it


def is_whole_session(data: bytes, session: Session) -> bool:
    marked = any(f"{PRIVATE_SESSION}{name}".encode() in data for name in (session.id, *session.parents))
    return marked or any(
        _NAMES_THE_SESSION.search(request[0]) for event in session.events if (request := _request(event))
    )


def wordings(session: Session) -> Wordings:
    """Nothing where it has no private part."""
    found = [(number, part) for number, event in enumerate(session.events) for part in _parts(event)]
    said = [one.text for _, part in found for one in sentences.split(part)]
    long = [text for text in said if len(spelling.phrase_words(text)) >= _FEWEST_WORDS]
    whole = [part for _, part in found if len(spelling.phrase_words(part)) > 1 or not _is_closed(part, session)]
    echoes = [text for number, part in found for text in _echoes(session.events, number, part)]
    values = [text for number, part in found for text in _values(session.events, number, part)]
    return [[*whole, *long, *echoes, *values], [*whole, *long, *echoes], long] if found else []


def cleanings(data: bytes, private: Wordings) -> Iterator[bytes]:
    """The text without its private parts, the most thorough first. Nothing where it has none."""
    clean = _without_blocks(data)
    for phrases in private:
        yield Scrubber([tombstone("", datetime.now(UTC), phrases)], mark=PRIVATE_MARK).scrub(clean)
    if clean != data:
        yield clean


def _parts(event: Event) -> Iterator[str]:
    if event.speaker is Speaker.AGENT:
        return
    if "<" in event.text:
        data = event.text.encode()
        yield from (data[opening.end() : closing.start()].decode() for opening, closing in _blocks(data))
        if unclosed := _UNCLOSED.search(_without_blocks(data).decode()):
            yield unclosed[1]
    if request := _request(event):
        before, after = event.text[: request.start()], event.text[request.end() :]
        # "X. Don't save that." is about what came before. Alone in a turn, it is a request to forget.
        points_back = not term_set(after) or (re.search(r"\bthat\b", request[0]) and term_set(before))
        lead = _SENTENCE_END.split(before)[-1]
        if len(lead.split()) > 3 and not _OF_THE_AGENT.search(lead):  # "X, don't save that" is about its own sentence
            yield lead + request[0] + (after if after.startswith(":") else "")
        elif term_set(before + after):
            yield event.text[: request.end()] if points_back else event.text[request.start() :]
            if after.startswith(":") and not points_back and len(spelling.phrase_words(after)) >= _FEWEST_WORDS:
                yield after[1:].strip()  # as the agent would repeat it


def _request(event: Event) -> re.Match[str] | None:
    if event.speaker is not Speaker.PERSON and not event.stand_in:
        return None
    text = event.text
    found = _REQUEST.search(text, 0, _TYPED_ENDS) or _REQUEST.search(text, max(0, len(text) - _TYPED_ENDS))
    if not found:
        return None
    before = text[max(0, found.start() - _TYPED_ENDS) : found.start()]
    lead = _SENTENCE_END.split(before)[-1].strip()
    if _OF_THE_AGENT.search(lead + found[0]):
        return found
    # "If it has expired, don't save this" and "Compute the sum. Don't store it." are about the program.
    is_doubtful = _NAMES_THE_SESSION.search(found[0]) or re.search(r"\b(?:it|store)\b", found[0], re.IGNORECASE)
    is_conditional = _CONDITION.search(lead) or lead.endswith(":")
    return None if is_conditional or (is_doubtful and before.strip()) else found


def _is_closed(part: str, session: Session) -> bool:
    return any(f"{part}</" in event.text for event in session.events)


def _echoes(events: list[Event], number: int, part: str) -> Iterator[str]:
    """The sentences of the agent's reply that repeat what only the private part told it."""
    public = [event.text.replace(part, "") for event in events[: number + 1] if event.speaker is Speaker.PERSON]
    secret = term_set(part) - term_set(" ".join(public))
    names = term_set(" ".join(re.findall(r"(?<=\w )[A-Z]\w+|\b\w{0,20}\d{3}\w*", part))) & secret
    for event in events[number + 1 :] if secret else ():
        if event.is_prompt:
            return
        for sentence in sentences.split(event.text) if event.speaker is Speaker.AGENT else ():
            shared = term_set(sentence.text) & secret
            if len(shared) >= min(2, len(secret)) or shared & names:
                yield sentence.text


def _values(events: list[Event], number: int, part: str) -> Iterator[str]:
    """Its hosts, paths and numbers, or its one word, where the session first has them from it. Commands repeat them."""
    words = [word for word in _VALUE.findall(part) if _IS_LITERAL.search(word) or word == part.strip()]
    earlier = events[: number + 1] if words else []
    public = "\n".join(
        f"{one.call.command}\n{one.call.output}" if one.call else one.text.replace(part, "") for one in earlier
    ).casefold()
    return (word for word in words if word.casefold() not in public)


def _blocks(data: bytes) -> Iterator[tuple[re.Match[bytes], re.Match[bytes]]]:
    """The tags of each outermost block. In JSON, none runs on past the end of its string."""
    in_json = spelling.is_json(data[:2000].decode("utf-8", "ignore"))
    opened: list[re.Match[bytes]] = []
    found: list[tuple[re.Match[bytes], re.Match[bytes]]] = []
    at = 0
    for tag in _TAG.finditer(data) if _ANY_BLOCK.search(data) else ():
        if opened and in_json and _END_OF_STRING.search(data, at, tag.start()):
            opened.clear()
        at = tag.end()
        if tag[1]:
            opened.append(tag)
        elif opened:
            opening = opened.pop()
            while found and found[-1][0].start() > opening.start():
                found.pop()
            found.append((opening, tag))
    return iter(found)


def _without_blocks(data: bytes) -> bytes:
    pieces: list[bytes] = []
    at = 0
    for opening, closing in _blocks(data):
        pieces += (
            data[at : opening.start()],
            PRIVATE_MARK.encode(),
            b"\n" * data.count(b"\n", opening.end(), closing.start()),
        )
        at = closing.end()
    return b"".join([*pieces, data[at:]]) if pieces else data
