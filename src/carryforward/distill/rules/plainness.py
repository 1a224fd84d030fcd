"""Whether a sentence was plainly meant to last. Only then do the rules put it before an agent, which takes it as an order.

It must have the grammar of a standing rule or a settled choice, and nothing that ties it to its own moment.
"""

import re

from carryforward.claims import wording
from carryforward.entries.digest import Form, Statement
from carryforward.text import tokens
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

_LONGEST = 50  # tokens; more is the description of a task
_FEWEST_TERMS = 2
_CLAUSE = r"(?:^|[,;:.!-] |\b(?:and|but|so|please|just|also) )"
# Verbs of one piece of work. After them, "should" asks for that work and states no rule.
_WORK = (
    r"(?:add|fix|updat|chang|remov|delet|creat|mov|renam|implement|refactor|replac|rewr|pull|merg|stag|start|stop|try|tri"
    r"|check|look|investigat|review|consider|introduc|revert|clean|improv|extract|split|migrat|bump|releas|finish|do\b)"
)
_ADVERB = r"(?:also |just |now |first |then |still |\w{3,20}ly ){0,2}"
_FORMS = {
    "it is meant to hold every time": re.compile(
        rf"(?:{_CLAUSE}|\b(?:should|must|to|we|you|i) )_?(?:always|never)_? (?!mind|\w+(?:[^e]ed|[^su]s|ing)\b)"
        r"|\b(?:whenever|every time|each time) (?:you|we)\b|\b(?:after|before) (?:each|every|any)\b|\bunder no circ"
        r"|\b(?:siempre|nunca|sempre|toujours|jamais|immer|niemals|всегда|никогда|selalu|luôn)\b"
        r"|必ず|常に|絶対に|毎回|決して|一律|永远|永遠|每次都|始终|始終|务必|務必|항상|절대"
    ),
    "it looks past the task at hand": re.compile(
        r"\b(?:from now on|going forward|ever again|(?:any|all) future|a partir de (?:ahora|agora)|ab jetzt|désormais)\b"
        r"|今後|次回から|以后都|以後都|今后|앞으로"
    ),
    "it says how things are done here": re.compile(
        rf"{_CLAUSE}we (?:(?:dont|do not|only|no longer) (?!have|need|want|really|even|say|know|see|care|seem|get)\w|use )"
        r"|\b(?:our|the) (?:convention|policy|rule) (?:here )?is\b"
    ),
    "it sets a step of the routine": re.compile(
        r"\bbefore (?:you |we )?(?:commit|push|merg|submit|releas|publish|deploy|making|considering|opening)"
    ),
    "it states a preference": re.compile(
        r"\b(?:i|we) (?:\w+ly )?(?:prefer|hate|dislike)\b|\b(?:i|we|id|wed) (?:would )?(?:like|want) to avoid\b"
        r"|\b(?:it is|its) better (?:not )?to\b|\b(?:answer|reply|respond|speak|talk|write)(?: to)?(?: me)? in \w+(?:ish|ese|an|ch)\b"
    ),
    "it settles a choice": re.compile(
        r"\b(?:(?:we|i|weve|ive)(?: have)? (?:decided|settled on|agreed|switched to|chose)|were going with|thats decided"
        r"|(?:lets|well|we will) (?:go|stick) with)\b|に決め|方針|正式|决定用|決定用|统一用|統一用"
    ),
    "it forbids something": re.compile(
        rf"{_CLAUSE}(?:dont|do not) (?:ever )?(?!forget|worry|think|know|want|need|have|see|like|care|wait|bother|ask|mean)\w+ "
        r"|\b(?:should|must) not (?!have been)|\b(?:shouldnt|mustnt) (?!we|have been)|しないでください|ないこと|禁止"
    ),
    "it is worded as a rule": re.compile(
        rf"\b(?:must|should only) {_ADVERB}(?!(?:be )?{_WORK}|have been)"
        rf"|\b(?:all|every|each|everything|only|entire)\b[^,.;]{{0,40}} (?:should|has to|have to) {_ADVERB}(?!(?:be )?{_WORK})"
        r"|必須|べき|必须|才行"
    ),
    "spec": re.compile(
        rf"(?<!\bwe)(?<!\bi)(?<!\byou)(?<!\bit)(?<!\bthis)(?<!\bthat) should {_ADVERB}(?!(?:be )?{_WORK}|have been|we|i )"
    ),
}
_OF_THE_MOMENT = Phrases(
    """yet, for now, right now, today, this time, at the moment, currently, for the time being, go ahead, feel free,
    you can, its ok, its fine, for some reason, seems, what do you think, im seeing, i still, please fix, ^lets,
    ^can you, ^could you, ^can we, i need, i want you to, 今回, 一旦, とりあえず, 这次, 這次, 暂时, 暫時"""
)
# A tool's words, or a pointer to one piece of work.
_NOT_PROSE = re.compile(
    r"https?://\S+/(?:pull|issues|runs)/|(?<!\w)#\d|\b(?:error|failed|warning)\b\W{0,3}:|:\d+\b|\w+error\b"
)


def reason(statement: Statement) -> str:
    """Empty where it is in any doubt."""
    claim, text = statement.claim, folded(wording.core(wording.plain(statement.text)))
    if claim and claim.marked:
        return "you asked for it to be remembered"
    if claim and claim.standing:
        return "it states a standing condition"
    if statement.form not in (Form.SAID, Form.OBJECTION) or statement.errand:
        return ""
    if tokens(text) > _LONGEST or len(terms(text)) < _FEWEST_TERMS or "?" in text or "？" in text:
        return ""
    if any(test(text) for test in (wording.is_hedged, wording.is_one_off, wording.is_hearsay)):
        return ""
    if _OF_THE_MOMENT.search(text) or _NOT_PROSE.search(text):
        return ""
    if claim and claim.key:
        return "it gives a setting its value"
    return next((why for why, form in _FORMS.items() if form.search(text)), "")
