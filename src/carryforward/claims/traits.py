"""The plain ways in which people state a lasting fact about themselves."""

import re
from functools import cache

from msgspec import Struct

_NOT_A_NAME = "January|February|March|April|June|July|August|September|October|November|December|\\w+day|I|The|PR|CI"
_WORD = rf"(?!(?:{_NOT_A_NAME})\b)[A-ZÀ-Þ][\w&-]{{1,30}}"
# A shape that opens so needs one of these words.
_OPENINGS = {"<I>": {"i"}, "<AM>": {"i", "im", "am"}, "<WE>": {"we"}, r"\bmy ": {"my"}}
# In a shape, `<X>` stands for one of these, and `[X]` for the one that is the value.
_VALUE = re.compile(r"\[([A-Z]{3,})\]")
_PIECES = {
    "I": r"\bi(?:'ve| have|'d)?(?: <ADVERB>){0,2}",
    "AM": r"\b(?:i'm|im|i am|and am|(?:i've|i have) been)(?: (?:<ADVERB>|fully|back to being|severely|mostly)){0,2}",
    "WE": r"\bwe(?:'ve| have|'re| are)?(?: <ADVERB>){0,2}",
    "ADVERB": r"(?:now|just|also|still|currently|actually|recently|finally|really|usually|since|officially|already)",
    "NO": r"(?P<no>not |no longer )?",
    "NAME": rf"(?-i:(?:St\. )?{_WORD}(?: (?:& |of |de )?{_WORD}){{0,3}})",
    "FIRST": rf"(?-i:{_WORD}\b(?! [A-Z]))",
    "JOB": r"""(?:[\w-]{2,20} ){0,3}?(?:engineer|developer|programmer|designer|manager|analyst|scientist|researcher
        |architect|consultant|teacher|nurse|doctor|lawyer|accountant|student|professor|lecturer|writer|editor|founder
        |director|lead|administrator|technician|chef|pharmacist|therapist|journalist|freelancer|contractor|officer
        |head of [a-z]+|intern|associate|specialist|coordinator|assistant|advis[eo]r|cto|ceo|sre)\b""",
    "STREET": rf"""(?-i:\d{{1,5}}[a-z]? (?:{_WORD} ){{1,3}}(?:Road|Rd|Street|St|Avenue|Ave|Lane|Ln|Drive|Dr|Close|Way
        |Court|Place|Terrace|Crescent|Boulevard|Blvd|Square|Gardens|Row|Hill)\b(?:, {_WORD}(?: {_WORD})?)?)""",
    "HOME": r"(?:place|flat|apartment|house|home)",
    "PHONE": r"\+?\d[\d ()-]{6,18}\d",
    "DIET": r"(?:vegetarian|vegan|pesc[ae]tarian|flexitarian|omnivore|carnivore|keto|paleo|plant-based)\b",
    "FOOD": r"""(?:red meat|meat|fish|seafood|shellfish|pork|beef|chicken|dairy|milk|cheese|eggs?|gluten|wheat|sugar
        |nuts|peanuts|soy|mushrooms|onions|garlic|spicy food|coffee|tea|caffeine|alcohol|wine|beer|soda|carbs)\b""",
    "FOODS": r"<FOOD>(?:(?:,| or| and) <FOOD>){0,3}",
    "THINGS": r"""(?:tree )?[a-z-]{3,20}
        (?:(?:,| and| or) (?!(?:that|please|which|but|keep|remember|bear|and|too)\b)[a-z-]{3,20}){0,3}""",
    "ILLNESS": r"""(?:type [12] diabetes|diabet(?:es|ic)|asthma(?:tic)?|co?eliac|adhd|dyslexi[ac]|epilep(?:sy|tic)
        |migraines|arthritis|hypertension|high blood pressure|colou?r-?blind|rsi|insomnia|ibs|anaemia|anemia|pregnant
        |hard of hearing|autis(?:m|tic))\b""",
    "LANGUAGE": r"""(?:english|spanish|french|german|italian|portuguese|dutch|polish|swedish|russian|ukrainian|turkish
        |arabic|hindi|chinese|mandarin|japanese|korean)\b""",
    "PRIVATE": r"""birthday|age|height|weight|blood type|medication|doctor|dentist|gp|therapist|bank|salary|rent
        |landlord|religion|nationality|surname|postcode|zip code""",
    "REST": r"[^,;!?—]{1,60}?(?= now\b| these days| from now|[,;!?—]|\.(?: |$)| and | but | so |$)",
}


class Trait(Struct, frozen=True):
    attribute: str
    says: str  # the claim by itself, for a sentence that makes several
    many: bool = False
    negated: bool = False
    standing: bool = True
    place: bool | None = None  # whether the value must be a known place, or must not


_SHAPES = {
    Trait("name", "I go by {}."): (r"\b(?:my name is|my name's|call me|i go by) [NAME]",),
    Trait("employer", "I work at {}.", place=False): (
        r"(?:<I> (?:work|teach)|(?:<AM>|\bi'll be) (?:working|employed))(?: as an? <JOB>| in [a-z]+)?"
        r" (?:at|for|by) [NAME]",
        r"<I> been (?:at|with) [NAME] (?:for \w+ (?:year|month)|since)",
        r"<AM>(?: <NAME>,)? (?:an?|the) <JOB>(?: over| working)? (?:at|with|for) [NAME]",
        r"\b(?:my (?:new |current )?(?:employer|company) is|first (?:day|week|month) (?:at|with)) [NAME]",
        r"\b(?:new job|(?:got|took|taken|accept|start|land)(?:ed)? (?:a|an|the|my)(?: \w+)? "
        r"(?:job|offer|role|position))(?: is)?(?: as an? <JOB>)? (?:at|with|from) [NAME]",
        r"(?:^|<I> |<AM> )(?:start(?:ed|ing)?(?: work(?:ing)?)? at|join(?:ed|ing)) [NAME]"
        r"(?= (?:as|in|on|next|last|this|today|tomorrow|yesterday|recently|\w+ \w+ ago)\b)",
        r"(?:^|<I> )(?:started work(?:ing)? at|joined) [NAME](?=[.,!]|$)",
        r"\b(?:left|leaving|quit) <NAME>(?: \w+ \w+)?,? (?:for|and joined|to join) [NAME]",
        r"<AM> (?:at|with) [NAME] (?:now(?=[.!]|$| as)|these days)",
        r"\b(?:i'm|i am) now (?:at|with) [NAME]",
    ),
    Trait("employer", "I no longer work at {}.", place=False, negated=True, standing=False): (
        r"(?:<I> (?:left|quit|resigned from)|<AM> leaving|\blaid off (?:from|by)|\blast day at)"
        r"(?: my job at)? [NAME](?! \w+ing| in)",
        r"(?:<I> (?:no longer|don't) work|<AM> no longer) (?:at|for|with) [NAME]",
    ),
    Trait("role", "My role is {}."): (
        r"(?:<I> work|<AM> working|\b(?:start(?:ed|ing)?|join(?:ed|ing)|job|position)(?: at| with)? <NAME>)"
        r"(?: \w+){0,4}? as an? [JOB]",
        r"<AM>(?: <NAME>,)? an? (?!(?:terrible|bad|poor|good|great|lazy|slow|big|better|decent|very|bit|lousy)\b)[JOB]",
        r"(?:(?:<I> (?:got|was|been)|^got) promoted to|\bmy (?:new )?(?:job title|title|role) is(?: now)?)"
        r"(?: an?)? [JOB]",
    ),
    Trait("commute", "To get to work, I {}."): (
        r"<I> (?P<value>cycle|bike|walk|drive|take the (?:train|bus|tram|tube|subway|metro)) to (?:work|the office)",
    ),
    Trait("address", "My address is {}."): (
        r"\b(?:(?:my|our|new) (?:new |home )?(?:address|<HOME>)(?: is(?: now)?(?: at)?|:)"
        r"|(?:i|we|i'm|we're)(?: now)? (?:live|living) at|moved\b.{0,40}\b(?:at|into|to|is|it's)) [STREET]",
    ),
    Trait("city", "I {do_not}live in {}."): (
        r"(?:<I>|<AM>|<WE>) (?P<no>not |no longer |don't )?(?:live|living|based) in [NAME]",
        r"(?:<I>|<AM>|<WE>) (?:relocat(?:ed|ing)|moved house)(?: from <NAME>)? to [NAME]",
        r"\b(?:my|our) new <HOME> (?:is )?in [NAME]",
    ),
    Trait("city", "I live in {}.", place=True): (
        r"(?:^|<I> |<AM> |\bwe(?:'ve| have)?(?: just| finally)? )mov(?:ed|ing)(?: back)?(?: from <NAME>)? to [NAME]",
        r"\bhome is(?: now)? [NAME]",
    ),
    Trait("diet", "I am {no}{}."): (
        r"<AM> <NO>(?:an? (?:strict |lifelong )?|strictly |on (?:a )?|eating |going )?[DIET]",
        r"(?:<I> (?:went|gone|became|become|turned|eat|switched to|follow)|\bback to being|\bmakes me|\bmy diet is"
        r"|\bso|^as)(?: an?| \w+ly)? [DIET](?! food| option| recipe| dish| place| restaurant| meal)",
        r"\b(?<!'s )(?<!is )(?<!are )[DIET] (?:now|these days)",
        r"<I> (?P<no>stopped|quit|gave up|given up) being (?:an? )?[DIET]",
    ),
    Trait("intolerances", "I am {no}allergic or intolerant to {}.", many=True): (
        r"<AM> <NO>(?:allergic|intolerant) to [THINGS]",
        r"<I> (?:can't|cannot|have to|need to|must) (?:(?<=t )have|tolerate|avoid|cut out) [FOODS]",
        r"<AM> <NO>(?P<value>\w+)[ -](?:intolerant|free\b(?<=gluten.free)|free\b(?<=dairy.free))",
        r"(?:<I> (?:have|got|developed)|\bdiagnosed with)(?: an?)?(?: severe| mild)?"
        r" (?P<value>\w+) (?:allergy|intolerance)",
    ),
    Trait("eats", "I {do_not}eat or drink {}.", many=True): (
        r"<I> (?P<no>don't|do not|never|can't|cannot|no longer) (?:eat|drink) [FOODS]",
        r"<I> (?P<no>gave up|given up|quit|cut out|stopped)(?: eating| drinking)? [FOOD]",
        r"(?:^|, )(?:but |so )?(?P<no>still no|no(?: more)?(?= \w+ for me)) [FOODS]",
        r"(?:<I> (?:can |started |begun |(?:gone|went) back to )?|<AM> )(?:eat|drink)(?:ing)?"
        r"(?: a lot of| some)? [FOOD]",
        r"<I> (?:taken|took) up [FOOD]",
        r"<I> (?P<no>don't |no longer )?(?:keep|eat) (?P<value>kosher|halal)",
    ),
    Trait("health", "I {do_not}have this condition: {}.", many=True): (
        r"(?:<AM> <NO>|<I> (?:have|got|suffer from|(?:was|been) diagnosed (?:with|as)) )[ILLNESS]",
        r"<I> (?P<no>no longer|don't) have [ILLNESS]",
    ),
    Trait("answer_language", "Answer me in {}."): (
        r"\b(?:(?:answer|reply|respond|talk|speak|write)(?: to)? me|always (?:answer|reply|respond)"
        r"|(?:answers|replies)) in [LANGUAGE]",
    ),
    # The rest are known so that they are kept from a team, and can be forgotten by name.
    Trait("phone", "My phone number is {}."): (
        r"\b(?:(?:reach|call|text|ring) me (?:on|at)|(?:number|mobile|cell|phone) is(?: now)?) [PHONE]",
    ),
    Trait("email", "My e-mail address is {}."): (
        r"\bmy (?:new )?e-?mail(?: address)? is(?: now)? (?P<value>\S+@[\w.-]+)",
    ),
    Trait("partner", "My partner is {}."): (
        r"\bmy (?:partner|wife|husband|spouse|girlfriend|boyfriend|fianc[eé]e?)(?:'s name is| is called| is|,)?"
        r" [FIRST]",
    ),
    Trait("partner", "{} is no longer my partner.", negated=True): (
        r"<I> (?:broke up with|split from|divorced) [NAME]",
        r"\b[NAME] and i (?:have )?(?:got |are )?(?:divorced|separated|split up|broke up)",
    ),
    Trait("family", "My {what} is {}.", many=True): (
        r"\b(?:my|our|(?:i|we) have an?) (?P<what>son|daughter|brother|sister|mother|father|mum|mom|dad|baby)"
        r"(?:'s name is| is called| is| called| named|,)? [NAME]",
    ),
    Trait("{}", "My {what} is {}."): (
        r"\bmy (?:new |current )?(?P<what><PRIVATE>) is(?: now)?(?: on| an?)? (?![a-z]+(?:ing|ed)\b)[REST]",
    ),
}


def patterns(text: str) -> list[tuple[Trait, re.Pattern[str]]]:
    """Those that could fit it. Compiling all would take a fifth of what the end of a turn costs."""
    words = set(re.findall(r"[a-z]+", text.lower()))
    absent = tuple(opening for opening, needed in _OPENINGS.items() if words.isdisjoint(needed))
    shapes = ((trait, one) for trait, shapes in _SHAPES.items() for one in shapes if not one.startswith(absent))
    return [(trait, _compiled(one)) for trait, one in shapes if _has_a_value(one, text)]


def _has_a_value(shape: str, text: str) -> bool:
    """Many shapes share one kind of value. A sentence's first capital is no sign of a name that follows words."""
    value = _VALUE.search(shape)
    return not value or bool(_compiled(value[0]).search(text, int(" [NAME]" in shape)))


@cache
def _compiled(shape: str) -> re.Pattern[str]:
    shape = _VALUE.sub(r"(?P<value><\1>)", shape)
    while piece := re.search(r"<([A-Z]+)>", shape):
        shape = shape.replace(piece[0], _PIECES[piece[1]])
    return re.compile(re.sub(r"\n +", "", shape), re.IGNORECASE)
