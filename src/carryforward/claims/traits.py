"""The ways in which people state a lasting fact about themselves."""

import re

from msgspec import Struct

_NOT_A_NAME = "January|February|March|April|June|July|August|September|October|November|December|\\w+day|I|The|PR|CI"
_WORD = rf"(?!(?:{_NOT_A_NAME})\b)[A-ZÀ-Þ][\w&-]{{1,30}}"
# Pieces that the patterns below name in angle brackets.
_PIECES = {
    "I": r"\bi(?:'ve| have|'d)?(?: <ADVERB>){0,2}",
    "AM": r"\b(?:i'm|im|i am|and am|(?:i've|i have) been)(?: (?:<ADVERB>|fully|back to being|severely|mostly)){0,2}",
    "WE": r"\bwe(?:'ve| have|'re| are)?(?: <ADVERB>){0,2}",
    "ADVERB": r"(?:now|just|also|still|currently|actually|recently|finally|really|usually|since|officially|already)",
    "QUIT": r"(?P<no>no longer|don't|do not|never|stopped|quit|gave up|given up)",
    # One or two words, neither of which is grammar or the work on the screen.
    "OBJECT": r"""(?!(?:the|an?|it|this|that|these|those|to|with|around|about|from|more|how|what|so|some|my|your|our
        |games?|code|\w+ing)\b)[a-z-]{3,20}""",
    "PLACE": r"gym|church|mosque|synagogue|temple|therapy|yoga|pilates|choir|physio|pool",
    "NO": r"(?P<no>not |no longer )?",
    "NAME": rf"(?-i:(?:St\. )?{_WORD}(?: (?:& |of |de )?{_WORD}){{0,3}})",
    "FIRST": rf"(?-i:{_WORD}\b(?! [A-Z]))",
    "JOB": r"""(?:[\w-]{2,20} ){0,3}?(?:engineer|developer|programmer|designer|manager|analyst|scientist|researcher
        |architect|consultant|teacher|nurse|doctor|lawyer|accountant|student|professor|lecturer|writer|editor|founder
        |director|lead|administrator|technician|chef|pharmacist|therapist|journalist|freelancer|contractor|officer
        |librarian|electrician|midwife|paramedic|dentist|vet|recruiter
        |head of [a-z]+|counsel|solicitor|intern|associate|specialist|coordinator
        |assistant|surgeon|physician|advis[eo]r|marketer|cto|ceo|sre)\b""",
    "STREET": rf"""(?-i:\d{{1,5}}[a-z]? (?:{_WORD} ){{1,3}}(?:Road|Rd|Street|St|Avenue|Ave|Lane|Ln|Drive|Dr|Close|Way
        |Court|Place|Terrace|Crescent|Boulevard|Blvd|Square|Gardens|Row|Hill)\b(?:, {_WORD}(?: {_WORD})?)?)""",
    "DIET": r"(?:vegetarian|vegan|pesc[ae]tarian|flexitarian|omnivore|carnivore|keto|paleo|plant-based)\b",
    "FOOD": r"""(?:red meat|meat|fish|seafood|shellfish|pork|beef|chicken|dairy|milk|cheese|eggs?|gluten|wheat|sugar
        |nuts|peanuts|soy|mushrooms|onions|garlic|spicy food|coffee|tea|caffeine|alcohol|wine|beer|soda|carbs)\b""",
    "THINGS": r"""(?:tree )?[a-z-]{3,20}
        (?:(?:,| and| or) (?!(?:that|please|which|but|keep|remember|bear|and|too)\b)[a-z-]{3,20}){0,3}""",
    "ZONE": r"(?-i:[A-Z]{1,3}(?:S|D|E)T|UTC|GMT|Pacific|Eastern|Central)(?:[+-]\d+)?",
    "FOODS": r"<FOOD>(?:(?:,| or| and) <FOOD>){0,3}",
    "HOURS": r"nights|days|mornings|evenings|(?:part|full)[ -]time|\d[\d:apm]{0,6} ?(?:to|-) ?\d[\d:apm]{0,6}",
    "ILLNESS": r"""(?:type [12] diabetes|diabet(?:es|ic)|asthma(?:tic)?|co?eliac|adhd|dyslexi[ac]|epilep(?:sy|tic)
        |migraines|arthritis|hypertension|high blood pressure|colou?r-?blind|rsi|insomnia|ibs|anaemia|anemia|pregnant
        |hard of hearing|autis(?:m|tic))\b""",
    "LANGUAGE": r"""(?:english|spanish|french|german|italian|portuguese|dutch|polish|swedish|russian|ukrainian|turkish
        |arabic|hindi|chinese|mandarin|japanese|korean)\b""",
    "OWNED": r"""favou?rite \w+|birthday|doctor|dentist|gp|therapist|landlord|bank|gym day|gym|shoe size|blood type
        |day off|(?:[a-z]+ )?budget(?: for [a-z]+)?|anniversary|age|height|weight|nationality|religion
        |nickname|major|university|school|hobby|insurer|pharmacy|medication|surname|postcode|zip code|rent|salary
        |native language|first language|bedtime|dress size|home airport|seat preference|coffee order""",
    "PHONE": r"\+?\d[\d ()-]{6,18}\d",
    "REST": r"[^,;!?—]{1,60}?(?= now\b| these days| from now|[,;!?—]|\.(?: |$)| and | but | so |$)",
}


class Trait(Struct, frozen=True):
    attribute: str
    says: str  # the claim by itself, for a sentence that makes several; if empty, the words that matched
    shape: str
    many: bool = False
    negated: bool = False
    standing: bool = True
    loose: bool = False  # its pattern fits much, so it counts only in a short sentence
    place: bool | None = None  # whether the value must be a known place, or must not


def _trait(attribute: str, says: str, *shapes: str, place: bool | None = None, **how: bool) -> list[Trait]:
    """In a shape, `<X>` is a piece and `[X]` is the piece that is the value."""

    def expanded(shape: str) -> str:
        shape = re.sub(r"\[([A-Z]{3,})\]", r"(?P<value><\1>)", shape)
        while piece := re.search(r"<([A-Z]+)>", shape):
            shape = shape.replace(piece[0], _PIECES[piece[1]])
        return "(?i)" + re.sub(r"\n +", "", shape)

    return [Trait(attribute, says, expanded(shape), place=place, **how) for shape in shapes]


_HOME = r"(?:my|our|new|the new) (?:new |home )?(?:address|place|flat|apartment|house|home)"
TRAITS = [
    *_trait("name", "I go by {}.", r"\b(?:my name is|my name's|call me|i go by) [NAME]"),
    *_trait("pronouns", "My pronouns are {}.", r"\b(?:my pronouns are|i use) (?P<value>(?:she|he|they)/\w+)"),
    *_trait(
        "employer",
        "I work at {}.",
        r"(?:<I> (?:work|teach)|<AM> (?:working|employed))(?: as an? <JOB>| in [a-z]+)? (?:at|for|by) [NAME]",
        r"\b(?:i'll|i will) be (?:working (?:at|for)|(?:at|with|joining)(?=.{1,40} as an? )) [NAME]",
        r"<I> been (?:working )?(?:at|with) [NAME] (?:for \w+ (?:year|month)|since)",
        r"<AM> (?:an?|the) <JOB>(?: over| working)? (?:at|with|for) [NAME]",
        r"<AM> <NAME>, (?:an?|the) <JOB>(?: over| working)? (?:at|with|for) [NAME]",
        r"\bmy (?:new |current )?employer, [NAME],",
        r"\bfirst (?:day|week|month)(?: done)? (?:at|with) [NAME]",
        r"(?:<I> (?:got|was|been) hired|<I> signed) (?:by|at|with) [NAME]",
        r"\b(?:job|jobs|role|work)\b.{0,30}(?:<AM>|<I> (?:moved|went|switched)(?: over)?) (?:at|with|to) [NAME]",
        r"[NAME] is my (?:new )?employer",
        r"<I> work for (?P<value>(?:the|an?) [a-z]+(?: (?!now|these|and|but|that|in|so)[a-z]+)?)\b(?<!while)(?<!bit)",
        r"\bmy (?:new |current )?(?:employer|company) is [NAME]",
        r"\b(?:new job|(?:got|took|taken|accept|start|land)(?:ed)? (?:a|an|the|my)(?: \w+)? "
        r"(?:job|offer|role|position))"
        r"(?: is)?(?: as an? <JOB>)? (?:at|with|from) [NAME]",
        r"(?:^|<I> |<AM> )(?:start(?:ed|ing)?(?: work(?:ing)?)? at|join(?:ed|ing)) [NAME]"
        r"(?= (?:as|in|on|next|last|this|today|tomorrow|yesterday|recently|\w+ \w+ ago)\b)",
        r"(?:^|<I> )(?:started work(?:ing)? at|joined) [NAME](?=[.,!]|$)",
        r"\b(?:left|leaving|quit) <NAME>(?: \w+ \w+)?,? (?:for|and joined|to join|and work at) [NAME]",
        r"<AM>(?: (?!\w+ing )[a-z-]+){0,3} at [NAME] now(?=[.!]|$)",
        r"<AM> (?:at|with) [NAME] (?:now(?=[.!]|$| as)|these days)",
        r"\b(?:i'm|i am) now (?:at|with) [NAME]",
        place=False,
    ),
    *_trait(
        "employer",
        "I no longer work at {}.",
        r"(?:<I> (?:left|quit|resigned from|moved on from)|<AM> leaving|\blaid off (?:from|by))"
        r"(?: my job at)? [NAME](?! \w+ing| in)",
        r"[NAME] (?:let me go|laid me off|fired me|made me redundant)",
        r"\b(?:(?:handed in|gave|given) (?:my )?notice|(?:my )?last day) (?:at|with) [NAME]",
        r"(?:<I> (?:no longer|don't) work|<AM> no longer) (?:at|for|with) [NAME]",
        place=False,
        negated=True,
        standing=False,
    ),
    *_trait(
        "role",
        "My role is {}.",
        r"(?:<I> work|<AM> working|(?:start(?:ed|ing)?|join(?:ed|ing)|be|job|position)(?: at| with)? <NAME>)"
        r"(?: \w+){0,4}? as an? [JOB]",
        r"<AM>(?: <NAME>,)? an? (?!(?:terrible|bad|poor|good|great|lazy|slow|big|better|decent|very|bit|lousy)\b)[JOB]",
        r"(?:(?:<I> (?:got|was|been)|^got) promoted to|\b(?:made|promoted) me(?: to)?)(?: an?)? [JOB]",
        r"\bmy (?:new )?(?:job title|title|role) is(?: now)?(?: an?)? [JOB]",
    ),
    *_trait(
        "address",
        "My address is {}.",
        rf"(?:{_HOME}(?: is(?: now)?(?: at)?|:)|\b(?:i|we|i'm|we're)(?: now)? (?:live|living) at|\bmoved to) [STREET]",
        r"\bmoved\b.{0,40}\b(?:at|into|to|is|it's) [STREET]",
    ),
    *_trait(
        "city",
        "I {do_not}live in {}.",
        r"(?:<I>|\bwe(?: now)?) (?P<no>no longer |don't )?live in [NAME]",
        r"(?:<AM>|<WE>) <NO>(?:living|based|settled) in [NAME]",
        r"(?:\b(?:my|our) new|(?:<I>|<WE>) (?:bought|rented|moved into) an?) "
        r"(?:house|flat|apartment|home|place) in [NAME]",
        r"<I> call [NAME] home",
        r"[NAME] is (?:now )?(?:my |our )?home(?: now)?(?=[.,!]|$)",
        r"(?:<I>|\bwe(?:'ve| have)?|<AM>) (?:relocat(?:ed|ing)|moved house|emigrated)(?: from <NAME>)? to [NAME]",
    ),
    *_trait(
        "city",
        "I live in {}.",
        r"(?:^|<I> |<AM> |\bwe(?:'ve| have)?(?: just| finally)? )mov(?:ed|ing)(?: back)?(?: from <NAME>)? to [NAME]",
        r"\b(?:made the move to|the move to(?= \w+ (?:is done|went))) [NAME]",
        r"\bhome is(?: now)? [NAME]",
        r"<AM> in [NAME] (?:now|these days|for good)",
        place=True,
    ),
    *_trait(
        "phone",
        "My phone number is {}.",
        r"\b(?:(?:reach|call|text|ring) me (?:on|at)|(?:number|mobile|cell|phone) is(?: now)?) [PHONE]",
    ),
    *_trait(
        "email", "My e-mail address is {}.", r"\bmy (?:new )?e-?mail(?: address)? is(?: now)? (?P<value>\S+@[\w.-]+)"
    ),
    *_trait(
        "timezone",
        "My time zone is {}.",
        r"\bmy time ?zone is(?: now)? [REST]",
        r"<AM> (?:in|on) (?:the )?[ZONE] ?(?:time|now|[.,]|$)",
    ),
    *_trait(
        "diet",
        "I am {no}{}.",
        r"<AM> <NO>(?:an? (?:strict |lifelong )?|strictly |on (?:a )?|eating |going )?[DIET]",
        r"(?:<I> (?:went|gone|became|become|turned|eat|switched to|follow)"
        r"|\bback to being|\bmakes me|\bmy diet is)(?: an?)? [DIET]",
        r"(?<!'s )(?<!is )(?<!are )\b[DIET] (?:now|these days)",
        r"(?:<I> (?:went|gone|become|turned) \w+ly|\bso(?: i'm| i guess| basically| technically)?"
        r"|\bcall me|^as an?) [DIET]"
        r"(?! food| option| recipe| dish| place| restaurant| meal)",
        r"<I> (?P<no>stopped|quit|gave up|given up) being (?:an? )?[DIET]",
    ),
    *_trait(
        "intolerances",
        "I am {no}allergic or intolerant to {}.",
        r"<AM> <NO>(?:allergic|intolerant) to [THINGS]",
        r"(?:<I> (?:can't|cannot) (?:have|tolerate)|<I> (?:have to|need to|must) (?:avoid|cut out)) [FOODS]",
        r"<AM> <NO>(?P<value>\w+)[ -](?:intolerant|free\b(?<=gluten.free)|free\b(?<=dairy.free))",
        r"(?:<I> (?:have|got|developed)|\bdiagnosed with|(?P<no>outgr[eo]wn?) my)(?: an?)?(?: severe| mild)?"
        r" (?P<value>\w+) (?:allergy|intolerance)",
        many=True,
    ),
    *_trait(
        "eats",
        "I {do_not}eat or drink {}.",
        r"<I> (?P<no>don't|do not|never|can't|cannot|no longer) (?:eat|drink) [FOODS]",
        r"<I> (?P<no>gave up|given up|quit|cut out|stopped)(?: eating| drinking)? [FOOD]",
        r"(?:^|, )(?:but |so )?(?P<no>still no|no(?: more)?(?= \w+ for me)) [FOODS]",
        r"(?:<I> (?:(?:can )?(?:eat|drink)(?: a lot of| lots of| some)?"
        r"|(?:started|begun|gone back to|went back to) (?:eating|drinking)|taken up|took up)"
        r"|<AM> (?:eating|drinking|back on)) [FOOD]",
        many=True,
    ),
    *_trait(
        "health",
        "I {do_not}have this condition: {}.",
        r"(?:<AM> <NO>|<I> (?:have|got|suffer from|(?:was|been) diagnosed (?:with|as)) )[ILLNESS]",
        r"<I> (?P<no>no longer|don't) have [ILLNESS]",
        many=True,
    ),
    *_trait(
        "partner",
        "My partner is {}.",
        r"\bmy (?:partner|wife|husband|spouse|girlfriend|boyfriend|fianc[eé]e?)(?:'s name is| is called| is|,)?"
        r" [FIRST]",
    ),
    *_trait(
        "partner",
        "{} is no longer my partner.",
        r"<I> (?:broke up with|split from|divorced) [NAME]",
        r"[NAME] and i (?:have )?(?:got |are )?(?:divorced|separated|split up|broke up)",
        negated=True,
    ),
    *_trait(
        "family",
        "My {what} is {}.",
        r"\b(?:my|our|(?:i|we) (?:have|adopted|got) an?) (?P<what>son|daughter|brother|sister|mother|father|mum|mom|dad"
        r"|baby|dog|cat|puppy|kitten)(?:'s name is| is called| is| called| named|,)? [NAME]",
        many=True,
    ),
    *_trait("languages", "I speak {}.", r"<I> (?P<no>don't )?speak [LANGUAGE]", many=True),
    *_trait(
        "answer_language",
        "Answer me in {}.",
        r"\b(?:(?:answer|reply|respond|talk|speak|write)(?: to)? me|always (?:answer|reply|respond)"
        r"|(?:answers|replies)) in [LANGUAGE]",
    ),
    *_trait(
        "manager",
        "My manager is {}.",
        r"(?:<I> report to|\bmy (?:new )?(?:manager|boss) is(?: now)?) [NAME]",
        r"[NAME] is(?: now)? my (?:new )?(?:manager|boss)",
    ),
    *_trait(
        "marital_status",
        "I am {}.",
        r"(?:<AM>|(?:<I>|<WE>) got) (?P<value>single|married|engaged|divorced|widowed)"
        r"\b(?![ -](?:to the|in the|with|hand))",
    ),
    *_trait(
        "habits",
        "",
        r"<I>(?: <QUIT>)? (?P<value>smok|vap|meditat)(?:e|ing)\b(?! test)",
        r"<I>(?: <QUIT>)? (?:keep|eat)(?:ing)? (?P<value>kosher|halal)",
        many=True,
        loose=True,
    ),
    *_trait(
        "pursuits",
        "",
        r"<I>(?: <QUIT>)? (?:play|practi[sc]e?|study|wear|collect|coach)(?:ing)?"
        r"(?: the(?= piano| guitar| violin))? [OBJECT]",
        r"(?:<AM> <NO>|<I> started )(?:learning|studying|training for an?|saving (?:up )?for an?) [OBJECT]",
        r"<I> (?P<no>stopped|quit|gave up|given up) (?:learning|studying|training for (?:an?|the)) [OBJECT]",
        many=True,
        loose=True,
    ),
    *_trait(
        "{}_day",
        "I go to {what} on {}.",
        r"<I> (?:go to|have|do)(?: the)? (?P<what><PLACE>) (?:on|every) (?P<value>[a-z]{3,6}day)s?\b(?! and|,)",
    ),
    *_trait("car", "I drive a {}.", r"(?:<I> drive|\bmy (?:new )?car is) an? [NAME]"),
    *_trait(
        "commute",
        "To get to work, I {}.",
        r"<I> (?P<value>cycle|bike|walk|drive|take the (?:train|bus|tram|tube|subway|metro)) to (?:work|the office)",
    ),
    *_trait(
        "working_hours",
        "I work {}.",
        r"<I> work (?:from )?[HOURS](?! on\b)",
        r"<AM> (?P<value>(?:part|full)[ -]time)(?! [a-z]+er\b)",
    ),
    *_trait(
        "workplace",
        "I work {}.",
        r"<I> work (?P<value>from home|remotely|(?:from|in) the office|on[ -]site)(?! on\b| today| when)",
    ),
    *_trait(
        "{}",
        "My {what} is {}.",
        r"\bmy (?:new |current )?(?P<what><OWNED>) is(?: now)?"
        r"(?: on| an?)? (?![a-z]+(?:ing|ed)\b)[REST]",
        r"\b(?:moved|changed|switched) my (?P<what><OWNED>) to [REST]",
    ),
]
