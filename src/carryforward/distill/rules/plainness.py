"""Whether a sentence was plainly meant to last. An agent takes a line as an order, so the rules carry nothing else.

It needs the grammar of a standing rule or of a settled choice, and nothing that ties it to its own moment.
"""

from collections.abc import Iterator

from carryforward.claims import markers, parsing, wording
from carryforward.distill.rules.lexicon import FAMILIES
from carryforward.entries.digest import Form, Plain, Statement
from carryforward.text import tokens
from carryforward.text.patterns import lazy
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

_LONGEST, _LONGEST_SETTING = 55, 16  # tokens; more is the description of a task
_FEWEST_TERMS = 2
_CLAUSE = r"(?:^|[,;:.!-] |\b(?:and|but|so|please|pls|just|also) )"
# Verbs of one piece of work. "Should" before one asks for that work, and "don't" holds it back for a turn.
_WORK = (
    r"(?:add|fix|updat|chang|remov|delet|creat|mov|renam|implement|refactor|replac|rewr|pull|merg|stag|start|stop|tr[yi]"
    r"|check|look|investigat|review|consider|introduc|revert|clean|improv|extract|split|migrat|bump|releas|finish"
    r"|document|commit|render|build|do\b|done\b)"
)
_NO_WORK = (
    rf"(?!(?:also |just |now |first |then |still |not |\w{{3,20}}ly ){{0,2}}"
    rf"(?:(?:be )?{_WORK}|have (?:been|\w+ing)|be (?:an? |some|\w+ing\b)))"  # the last are guesses and complaints
)
_GRAMMAR = {
    Plain.ALWAYS: (
        rf"(?:{_CLAUSE}|\b(?:should|must|to|we|you) )_?(?:always|never)_? "
        r"(?!mind|seen|been|had|got|heard|thought|\w+(?:[^e]ed|[^su]s|ing)\b)"
        r"|\b(?:dont|do not) ever\b|\b(?:whenever|every time|each time|any ?time) you\b"
        r"|\b(?:after|before) (?:each|every)\b|\bunder no circ"
        r"|^(?:no|dont|do not) .*, ever\W*$|\bi (?:always|never|only ever) want\b"
        r"|\b(?:dont|do not) (?:suggest|propose|offer|bring) [^,.;]{2,40} again\b"
        r"|\b(?:from now on|going forward|ever again|(?:any|all|^in) future|no exceptions|permanently|for good)\b"
        r"|\b(?:a partir de (?:ahora|agora)|daqui pra frente|ab (?:jetzt|sofort)|grundsätzlich|désormais)\b"
        r"|\b(?:отныне|запомни)\b"
        # Where the verb does not show an order, the word must open the clause.
        r"|(?:^|[,;:] )(?:siempre|nunca|sempre|toujours|jamais|immer|niemals|всегда|никогда|selalu|luôn)\b(?! que)"
        r"|(?:必ず|常に|絶対に|毎回|決して|今後|次回から).*(?:ください|こと|して|ないで|使って)\W*$"
        r"|一律|永[远遠]不要|每次.*都要|始[终終]使用|[务務]必|以[后後].{0,20}都|今后|(?:절대|앞으로).*(?:세요|줘|마|것)\W*$"
    ),
    Plain.CUSTOM: (
        rf"{_CLAUSE}we (?:dont|do not|only|no longer) (?!have|need|want|really|even|say|know|see|care|seem|get)\w"
        r"|(?:^|: )we (?:use|call) (?!.* too \w)"  # with "too", it is a complaint
        r"|\b(?:convention|policy|rule|style) (?:here )?is\b|\bthats how we\b"
        r"|\b(?:(?<!not making )(?<!dont make )a habit|(?:my|your|our) default)\b|^no \w[^,.]{2,40} (?:in|anywhere)\b"
        r"|\bbefore (?:(?:you|we) (?:commit|push|merge)(?! th(?:e|is|ese)\b)"
        r"|(?:commit|push|merg|submit|releas|publish|deploy)t?ing"
        r"|making (?:any )?changes|considering)"
        r"|(?:^|\bin )(?:this|our) (?:repo|codebase|project),? (?:we|all|uses)\b"
        r"|\b(?:is|are) (?:banned|forbidden|prohibited|off limits|not acceptable|not to be)\b"
        r"|\b(?:en este (?:repo|proyecto)|neste (?:repo|projeto)|dans ce (?:projet|dépôt)|in diesem projekt|bei uns)\b"
        r"|このプロジェクトでは|決まりです"
    ),
    Plain.TASTE: (
        r"\b(?:i|we) (?:\w+ly )?(?:prefer|hate when|dislike)\b|\b(?:i|we|id|wed) (?:would )?(?:like|want) to avoid\b"
        r"|\b(?:it is|its) better (?:not )?to\b|\b(?:answer|reply|respond|speak|talk)(?: to)?(?: me)? in \w+"
    ),
    Plain.CHOICE: (
        r"\b(?:(?:we|i|weve|ive)(?: have)? (?:decided|settled on|agreed|switched to|chose|ruled out)|thats decided"
        r"|(?:were|we are) (?:going|sticking) with|(?:lets|well|we will) (?:go|stick) with|(?:well|we will) use)\b"
        r"|\bwe tried .{3,80} (?:and|but) (?:we )?(?:dropped|abandoned|reverted|gave up)\b"
        r"|\b(?:not up for (?:debate|discussion)|(?:is|are) off the table|(?:was|were|is|are) ruled out)\b"
        r"|^(?:lets )?use .{2,60} (?:instead of|rather than) "
        r"|に決め|方針です|[决決]定用|[统統]一用"
    ),
    Plain.BAN: (
        rf"{_CLAUSE}(?:dont|do not) (?:use|touch|edit|modify|mention|suggest|store|put|include|import|mock"
        r"|log|commit|push|hardcode|force|skip) (?!it\b|th(?:is|at|em)\b|anything|any (?:code|files?)\b)\S"
        r"|\b(?:should not|must not|shouldnt|mustnt) (?!we|have|because|be \w+ing\b)"
        r"|(?:し|行わ|使わ)ないでください|ないこと\W*$|禁止"
    ),
    Plain.RULE: (
        rf"(?<=\w )(?<!\bit )(?:must|should only) {_NO_WORK}"
        rf"|\b(?:all|any|every|each|everything|only|entire)\b[^,.;]{{0,40}} (?:should|has to|have to) {_NO_WORK}"
        r"|^(?:every|each|any) new \w[^,.;]{0,30} (?:needs|gets)\b|必須です|必[须須]|才行"
    ),
    Plain.REQUIREMENT: (
        rf"\b(?!(?:we|i|you|it|this|that|they) )\w+\W? should {_NO_WORK}(?!we |i )|^we want the [^,.;]{{3,40}} to be\b"
    ),
}
_FORMS = {plain: lazy(grammar) for plain, grammar in _GRAMMAR.items()}
# These turns of phrase are as often meant for the task, so the sentence must also seem lasting by its place.
_LEAST_LASTING = {Plain.BAN: 0.2, Plain.RULE: 0.25, Plain.REQUIREMENT: 0.32}
_OF_THE_MOMENT = Phrases(
    """yet, for now, right now, today*, this time, at the moment, currently, for the time being, go ahead, feel free,
    you can, its ok, its fine, for some reason, seems, what do you think, im seeing, i still, i need, i want you to,
    ^can you, ^could you, ^can we, ^if yes, ^if so, 今回, 一旦, とりあえず, 以下, 这次, 這次, 暂时, 暫時"""
)
_CHOOSING = frozenset({"decide", "use", "changed", "contrast", "should", "must", "prefer", "suggest", "forbid"})
_ASKS = lazy(r"[?？]|^(?:whats?|why|how|where|which|is|are|does|did)\b")
_GOES_ON = lazy(r"instead\b|th(?:is|at) (?:includes|means)\b")
# After a long request, and with no pause, "and always" says how that one piece of work is to go.
_END_OF_A_TASK = lazy(r"^((?:[^\s,;]{1,60} ){8,60}?and )(?:always|never) ")
# A ban whose reason is that somebody is doing something ends when they stop.
_WHILE_UNDER_WAY = lazy(
    r"(?:[,;:—–-]|\b(?:because|as|since|while)) (?:im|theyre|hes|shes|its|(?!we )(?:\w+ ){1,3}(?:am|is|are)) "
    r"(?:still |currently )?(?:being|\w+ing (?:on|it|them|th(?:at|ose|ere)|in|with|to))\b"
)
_QUOTED = lazy(r'"[^"]{1,200}"')
# A tool's words, or a pointer to one piece of work.
_NOT_PROSE = lazy(
    r"https?://\S+/(?:pull|issues|runs)/|(?<!\w)#\d|\b(?:error|failed|warning)\b\W{0,3}:|[\w)]:\d+\b|\w+error\b"
)


def of(statement: Statement) -> Plain | None:
    """None where it is in any doubt."""
    claim, text, own = statement.claim, _bare(statement.text), _bare(statement.span.quote)
    if not statement.authority.has_person:
        return None
    if claim and (claim.marked or claim.standing):
        # Somewhere in the long account of a task, "remember" is about that task.
        is_long = tokens(text) > _LONGEST and claim.first == claim.last and not claim.kind
        has_its_own = markers.binding(statement.span.quote) and not markers.marked_clause(statement.span.quote)
        is_only_near_a_marker = not (claim.standing or claim.kind or has_its_own)
        is_a_task = is_long or (is_only_near_a_marker and (_is_a_report(text) or is_of_its_moment(text)))
        return None if is_a_task else Plain.MARKED if claim.marked else Plain.STANDING
    if statement.form is not Form.SAID and statement.form is not Form.OBJECTION:
        return Plain.CHOICE if statement.form is not Form.PLAN and parsing.of_text(statement.text) else None
    if is_of_its_moment(statement.text) or tokens(text) > _LONGEST or statement.errand:
        return None
    if claim and (claim.key or claim.replaces):
        # In a long sentence, a tool or a value is mostly named on the way to something else.
        is_the_point = tokens(own) <= _LONGEST_SETTING or not _CHOOSING.isdisjoint(FAMILIES.find(own))
        if is_the_point and not claim.hedged:
            return Plain.CHOICE
    if len(terms(text)) < _FEWEST_TERMS:
        return None
    found = forms(statement.text, statement.span.quote)
    return next((plain for plain in found if statement.lasting >= _LEAST_LASTING.get(plain, 0)), None)


def forms(worded: str, quote: str) -> Iterator[Plain]:
    """Those whose grammar it has."""
    text, own = _bare(worded), _bare(quote)
    # The sentences that were joined to it are no sign, unless it only goes on with them.
    own_words = _QUOTED.sub("_", text if _GOES_ON.match(own) or len(text) <= len(own) else own)
    own_words = _END_OF_A_TASK.sub(r"\1", own_words)
    tried = [Plain.CHOICE] if own_words.startswith("lets ") else _FORMS
    found = (plain for plain in tried if _FORMS[plain].search(own_words))
    return (plain for plain in found if not (plain is Plain.BAN and _WHILE_UNDER_WAY.search(own_words)))


def _bare(text: str) -> str:
    return folded(wording.core(wording.plain(text)))


def _is_a_report(text: str) -> bool:
    return not FAMILIES.find(text).isdisjoint({"symptom", "praise"}) and not wording.says(wording.ALWAYS, text)


def is_of_its_moment(text: str) -> bool:
    """A question, a guess, a permission, a quoted error, or anything else that is about the work in hand."""
    plain = _bare(text)
    if _ASKS.search(plain) or _OF_THE_MOMENT.search(plain) or _NOT_PROSE.search(plain):
        return True
    return any(test(plain) for test in (wording.is_hedged, wording.is_one_off, wording.is_hearsay))
