"""Which kind of entry a statement would make."""

from carryforward.distill.rules.candidates import Candidate
from carryforward.entries.digest import Form
from carryforward.kinds import Kind
from carryforward.text.phrases import Phrases, folded

# The first kind whose wording a sentence has is its kind.
_TELLING = {
    Kind.GLOSSARY: Phrases(
        "we call, i call, stands for, refers to, is called, are called, known as, とは, 指的是, 叫做"
    ),
    Kind.OPEN_LOOP: Phrases(
        """separate pr, another pr, follow up pr, follow-up, backlog, defer*, postpone*, another day, at some point,
        revisit, come back to, still need*, not yet implemented, for later, later on, until later, it later, this later,
        that later, well handle, eventually, 後で, 後回し, 稍后, 稍後, 待办"""
    ),
    Kind.VOLATILE: Phrases(
        "temporar*, for the time being, about to, coming soon, this week, until we, 当面, 暂时, 暫時"
    ),
    Kind.REJECTED: Phrases(
        """decided against, decided not, ruled out, not going to use, wont use, wont be using, we tried, not worth,
        overkill, gave up on, rejected, 見送, やめます, 放弃, 放棄"""
    ),
}
_CHOOSING = frozenset({"decide", "changed"})
_BINDING = frozenset({"always", "onward", "must", "forbid", "ensure", "prefer", "unwanted", "reminder", "write_down"})
_WISHING = frozenset({"should", "want", "use", "suggest", "contrast", "build", "request", "only", "hedge", "propose"})
_HOW_WE_WORK = frozenset({"process", "checks", "docs", "breadth"})


def kind_of(candidate: Candidate) -> Kind:
    families, text = candidate.families, folded(candidate.sentence.text)
    if candidate.claim and candidate.claim.kind:
        return candidate.claim.kind
    if candidate.form is Form.TODO:
        return Kind.OPEN_LOOP
    if candidate.form is Form.ANSWER:
        text = folded(candidate.event.text)  # the question names the options that lost as well
    for kind, wording in _TELLING.items():
        if wording.search(text):
            return kind
    if candidate.form is Form.REPORT:
        return Kind.FACT
    if candidate.form in (Form.ANSWER, Form.PROPOSAL, Form.PLAN) or families & _CHOOSING:
        return Kind.DECISION
    if families & _BINDING or (families & _HOW_WE_WORK and families & (_WISHING | {"errand"})):
        return Kind.CONSTRAINT
    return Kind.DECISION if families & _WISHING else Kind.FACT
