"""Naming conventions: which things are named with which prefix, suffix or case."""

import re
from collections.abc import Iterator

from carryforward.claims.claim import Claim
from carryforward.claims.wording import says, slug
from carryforward.kinds import Kind
from carryforward.text.patterns import lazy
from carryforward.text.phrases import Phrases

# Things that have names, by the word that their key uses.
_THINGS = {
    "argument": "argument arg parameter param",
    "attribute": "attribute attr",
    "function": "function func",
    "variable": "variable var",
    "constant": "constant const",
    "folder": "folder directory directories",
    "file": "file filename",
    "property": "property properties",
    "index": "index indices",
    **{
        word: word
        for word in """method class field module package interface type enum struct trait component hook test fixture
        table column view branch tag endpoint route event flag key migration exception error macro signal queue topic
        bucket metric selector prop handler helper member boolean script job service""".split()  # noqa: SIM905
    },
}
_THING_OF = {word: thing for thing, words in _THINGS.items() for word in words.split()}
# These narrow a thing down, so that "private methods" and "methods" have a convention each.
_NARROWING = """private public protected internal static async global local test boolean bool abstract helper
    environment env css database db feature release hotfix bugfix temporary temp json python go rust typescript
    javascript java sql react""".split()  # noqa: SIM905
_NOUN = rf"(?:{'|'.join(sorted(_THING_OF, key=len, reverse=True))})(?:e?s)?"
_THING = lazy(
    rf"(?P<naming>\b(?:naming|names? of) (?:(?:all|your|our|the|an?|new) ){{0,2}})?"
    rf"(?P<inside>\b(?:in|of|inside|within) (?:(?:all|your|our|the|a|any|each|every) ){{0,2}})?"
    rf"\b(?:(?P<narrow>{'|'.join(_NARROWING)}) )?(?:(?P<first>{_NOUN})(?:'s)? ){{0,2}}(?P<noun>{_NOUN})\b"
    r"(?P<named>(?:'s?)? nam(?:e|ing))?",
    re.IGNORECASE,
)
_JOINED = lazy(r",? (?:and|or|&) |, |/")
_CASES = {
    "camelCase": r"(?:lower ?)?camel[ _-]?case",
    "PascalCase": r"pascal[ _-]?case|upper ?camel[ _-]?case|cap ?words",
    "UPPER_CASE": r"(?:screaming|upper)[ _-]snake(?:[ _-]case)?|all[ _-]caps|(?:all )?upper[ _-]?case(?! ['\"`])",
    "snake_case": r"snake[ _-]?case",
    "kebab-case": r"kebab[ _-]?case|dash[ _-]case",
}
_CASE = lazy(r"\b(?:" + "|".join(f"({pattern})" for pattern in _CASES.values()) + r")d?\b", re.IGNORECASE)
# An affix is short and quoted, or shows by its underscore where it joins the name.
_AFFIX = lazy(
    r"""(?<!\w)['"`](?P<quoted>[\w$@#./-]{1,14}?)[,.]?['"`](?!\w)"""
    r"|(?<![\w./-])(?P<bare>[A-Za-z]{1,8}_|_[A-Za-z]{1,8})(?![\w*/]|[.-]\w)"
    r"|\b(?:an?|leading|trailing) (?P<spelled>underscore)\b"
    r"|\bwith (?:an? )?(?P<capital>[A-Z][A-Za-z]{0,11})(?=[.,;]|$| instead| from)"
)
# "Start" in "start using" and "start to" is about time, not about the name.
_SIDE = lazy(
    r"\b(?:(?P<prefix>prefix\w*|prepend\w*|preced\w+|leading|(?:start|begin)(?:s|n?ing)?(?! to\b| \w+ing\b))"
    r"|(?P<suffix>suffix\w*|postfix\w*|append\w*|trailing|end(?:s|ing)?|(?:finish|terminat|conclud)\w*))\b",
    re.IGNORECASE,
)
_SIDE_AFTER = lazy(
    r" (?:as (?:an?|the|their|its) |(?:at|to) the |in )?(?:(?P<prefix>prefix|start|beginning|front)|suffix|end)\b"
)
_OLD = lazy(
    r"\b(?:instead of|rather than|not|never|no longer|no more|don't|stop|drop\w*|from(?! now| here| today| this)"
    r"|previous(?:ly)?|old|earlier|replac\w+|avoid|used(?! for| as| in| by))\b(?:(?! to )[^,;.:]){0,45}$",
    re.IGNORECASE,
)
_RETIRED = lazy(r"(?: \w+)? (?:is|was|has been) (?:now |being )?(?:retired|gone|out|dropped|replaced|deprecated)")
_EXAMPLE = lazy(
    r"(?:\bfor (?:example|instance)|\bsuch as|\be\.?g\b|\bas in|\bbecomes?|(?<!'d )(?<!would )\blike)\b", re.IGNORECASE
)
_ABOUT_NAMES = lazy(
    rf"\b(?:nam(?:e|es|ed|ing)|prefix|suffix)\b|\b{_NOUN}(?<=s)\b|\b(?:every|each|any)\b", re.IGNORECASE
)
_NAMES = lazy(r"(?<![\w{<$-])nam(?:e|ing)", re.IGNORECASE)  # the word, not a placeholder in a path
# The sentence reports what some code is like, or asks for one rename. It sets no convention.
_DESCRIBES = Phrases("""
    sdk, vendor*, old code, you used, upstream, third-party, legacy, currently, at the moment, i noticed, ive noticed,
    i see that, it seems, they use, it did, did start, did end, did begin, started with, ended with, began with,
    returns, rename the, rename this, rename it, rename all the""")
_LIKEWISE = lazy(r"\b(?:do the same|same (?:goes|applies|rule applies|thing)|likewise|ditto) (?:for|to|with) ", re.I)
# Saying that a convention was not followed states the convention.
_REPROACH = lazy(r"^.{0,40}?\byou(?:'re not| are not| aren't| haven't| didn't| don't(?= always| consist)| forgot)")


def find(text: str, context: str = "") -> list[Claim]:
    """`context` is an earlier sentence, for one that only says "them"."""
    text = _REPROACH.sub("", text)
    values = sorted([*_cases(text), *_affixes(text)])
    if not values or not _ABOUT_NAMES.search(f"{text} {context}") or says(_DESCRIBES, text):
        return []
    # Either each value follows its thing ("start names with x"), or each comes first ("add x to names").
    thing_first = bool(_things(text[: values[0][0]]))
    things: list[str] = []
    found: list[tuple[str, str, str, bool]] = []
    for number, (start, end, side, value) in enumerate(values):
        before = text[values[number - 1][1] if number else 0 : start]
        after = text[end : values[number + 1][0] if number + 1 < len(values) else len(text)]
        if thing_first:
            things = _things(before) or things
        else:
            things = _things(after, last=False) or things or _things(text[end:], last=False) or _things(context)
        found += [(thing, side, value, bool(_OLD.search(before) or _RETIRED.match(after))) for thing in things]
    return list(_claims(found))


def likewise(text: str, context: str) -> list[Claim]:
    """For "do the same for constants", the convention of the sentence before."""
    same = _LIKEWISE.search(text)
    earlier = find(context)[-1:] if same else []
    things = _things(text[same.end() :], last=False) if same else []
    found = [(thing, (one.key or "").rpartition(".")[2], one.value, one.negated) for one in earlier for thing in things]
    return list(_claims(found))


def _claims(found: list[tuple[str, str, str, bool]]) -> Iterator[Claim]:
    for thing, side in dict.fromkeys(row[:2] for row in found):
        new = [value for *key, value, old in found if key == [thing, side] and not old]
        old = [value for *key, value, old in found if key == [thing, side] and old]
        value = (new or old)[0]
        verb = {"prefix": f"start with `{value}`", "suffix": f"end with `{value}`", "case": f"use {value}"}[side]
        yield Claim(
            text=f"{thing.replace('_', ' ').capitalize()} names {'' if new else 'do not '}{verb}.",
            kind=Kind.CONSTRAINT,
            key=f"{thing}_name.{side}",
            value=value,
            negated=not new,
            replaces=tuple(old) if new else (),
            standing=True,
        )


def _cases(text: str) -> Iterator[tuple[int, int, str, str]]:
    for found in _CASE.finditer(text):
        yield *found.span(), "case", list(_CASES)[(found.lastindex or 1) - 1]


def _affixes(text: str) -> Iterator[tuple[int, int, str, str]]:
    seen: list[str] = []
    for found in _AFFIX.finditer(text):
        value = "_" if found["spelled"] else found[found.lastgroup or 0]
        before = text[: found.end() if found["spelled"] else found.start("capital" if found["capital"] else 0)]
        shape = "prefix" if value[-1] in "_-/" else "suffix" if value[0] in "_-." else None
        is_example = any(known in value and known != value for known in seen) and not shape
        if (
            is_example
            or value.startswith("--")
            or value == "-"
            or _CASE.search(value)
            or (seen and _EXAMPLE.search(before[-30:]))
        ):
            continue
        named = [side.lastgroup for side in _SIDE.finditer(before[-90:])]
        side: str | None
        if after := _SIDE_AFTER.match(text, found.end()):
            side = "prefix" if after["prefix"] else "suffix"
        elif shape:
            side = (
                named[-1] if named else shape if _NAMES.search(text) and len(value) > 1 and "/" not in value else None
            )
        else:
            # Any word can be quoted, so one without a joint must stand right after its cue.
            side = named[-1] if named and re.search(r"(?:with|in|fix|of|not|than)(?: an?| the)? $", before) else None
        if side:
            seen.append(value)
            yield *found.span(), side, value


def _things(text: str, *, last: bool = True) -> list[str]:
    """The thing whose names the text is about, with any that are listed beside it."""
    groups: list[list[re.Match[str]]] = []
    for found in _THING.finditer(text):
        if groups and _JOINED.fullmatch(text, groups[-1][-1].end(), found.start()) and not groups[-1][-1]["inside"]:
            groups[-1].append(found)
        else:
            groups.append([found])
    if not groups:
        return []

    def merit(group: list[re.Match[str]]) -> tuple[bool, bool, bool]:
        return bool(group[0]["naming"]), bool(group[-1]["named"]), not group[0]["inside"]

    return [_thing(found) for found in max(reversed(groups) if last else groups, key=merit)]


def _thing(found: re.Match[str]) -> str:
    """The last noun of a compound says what it is, except that "variable" adds nothing to "argument"."""
    thing = _singular(found["noun"].lower())
    if thing == "variable" and found["first"] and _singular(found["first"].lower()) in ("argument", "attribute"):
        thing = _singular(found["first"].lower())
    return slug(f"{found['narrow'] or ''} {thing}")


def _singular(noun: str) -> str:
    return next(_THING_OF[form] for form in (noun, noun[:-1], noun[:-2]) if form in _THING_OF)
