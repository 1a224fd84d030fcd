"""Where an entry's file goes: knowledge/DOMAIN/TOPIC/SUBTOPIC/NAME.md."""

import re
from collections import Counter
from collections.abc import Iterator

from carryforward.claims.claim import Scope
from carryforward.entries import paths
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.steps import Rate, Signed
from carryforward.kinds import Kind, Status, Tier
from carryforward.text.terms import STOP_WORDS

# An entry's topic is the one of whose words it has most, and of those the one that it mentions first.
_TOPICS = {
    "testing": "test testing tdd coverage mock fixture pytest jest vitest playwright e2e flaky assertion",
    "git": "git commit branch merge rebase pr push worktree github issue review",
    "releases": "release deploy deployment production staging ci pipeline docker kubernetes publish version hosting",
    "data": "database db sql schema migration table column postgres postgresql mysql sqlite redis query cache queue",
    "security": "secret token credential password auth authentication login permission security encryption privacy",
    "interface": "ui ux css button page screen layout font color colour icon mobile component theme modal design",
    "api": "api endpoint route request response http rest graphql webhook server client sdk timeout port",
    "docs": "doc documentation readme changelog comment docstring wiki",
    "tooling": "package dependency npm pnpm yarn bun pip uv poetry build lint linter formatter script tool cli config",
    "code": "code function class type variable naming module import refactor style error logging folder architecture",
    "working-together": "ask answer reply explain plan summary approve approval confirm english language concise",
}
_TOPIC_OF = {word: topic for topic, words in _TOPICS.items() for word in words.split()}
_SUBTOPICS = {kind: f"{kind.replace('_', '-')}s" for kind in Kind} | {
    Kind.REJECTED: "rejected",
    Kind.VOLATILE: "for-now",
    Kind.GLOSSARY: "glossary",
}
_WORD = re.compile(r"[^\W_]{1,24}")
_NAME_WORDS, _NAME_LENGTH, _READ = 5, 40, 400


def _has_file(entry: Draft) -> bool:
    return entry.status is Status.ACTIVE and entry.tier is not Tier.SCRATCH


def _default(entry: Draft) -> str:
    """From the words that it was first given, so that rewording it does not move its file."""
    text, kind = entry.filed_as
    words = _WORD.findall(f"{text[:_READ]} {entry.key or ''}".lower())
    topics = Counter(topic for word in words if (topic := _TOPIC_OF.get(word) or _TOPIC_OF.get(word.rstrip("s"))))
    topic = topics.most_common(1)[0][0] if topics else "general"
    domain = Scope.USER if entry.scope is Scope.USER else Scope.PROJECT
    return f"{paths.KNOWLEDGE}/{domain}/{topic}/{_SUBTOPICS[kind]}/{name(text, entry.id)}"


def name(text: str, otherwise: str) -> str:
    words = _WORD.findall(text[:_READ].lower())
    telling = [word for word in words if len(word) > 1 and (word not in STOP_WORDS or word in ("no", "not"))]
    file = "-".join(list(dict.fromkeys(telling))[:_NAME_WORDS])[:_NAME_LENGTH].rstrip("-") + ".md"
    return file if paths.is_name(file) and not paths.is_listing(file) else f"{otherwise}.md"


def assigned(drafts: Drafts) -> Iterator[Signed]:
    """Gives each its path and its file. A name that somebody chose comes first, then the older entry."""
    taken: set[str] = set()
    for entry in sorted(drafts, key=lambda entry: (not entry.wanted_file, str(entry.valid_from), entry.id)):
        wanted, file = entry.wanted_file or _default(entry), ""
        if _has_file(entry):
            # Without regard to case, which some file systems do not keep apart.
            file = wanted if wanted.casefold() not in taken else f"{wanted[:-3]}-{entry.id[:6]}.md"
            taken.add(file.casefold())
        path = wanted.rpartition("/")[0].removeprefix(paths.KNOWLEDGE).lstrip("/")
        yield Signed(step=Rate(target=entry.name, path=path, file=file))
