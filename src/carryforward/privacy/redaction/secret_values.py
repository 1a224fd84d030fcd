"""Tell a real secret from the code, prose and placeholders that stand in the same places."""

import re

from carryforward.privacy.redaction.possessive import compile_pattern
from carryforward.privacy.redaction.word_shapes import Shape, shape_of

Match = re.Match[bytes]

# Filled in later or already hidden: a variable, a template, a path, a mask, or a word such as "your".
_PLACEHOLDER = compile_pattern(
    rb"""^(?: \$[{(] | \$[A-Z_][A-Z0-9_]*$ | \$[a-z_]+$ | \$\d$ | \$env: | [<{\[(] | \\+u003c | [#%][{(] | %\w+%?$
            | [.~]{1,2}/ | /[a-z]+/ | [a-z]+:// )
        | \$\{ | \{\{ | \.\.\. | \xe2\x80[\xa6\xa2] | \*\*\* | x{5} | X{5} | ^(?i:x+)$ | REDACTED
        | \[redacted:
        | (?<![A-Za-z0-9])(?i:your|example|placeholder|changeme|dummy|fake|mock)(?![A-Za-z0-9])""",
    re.VERBOSE,
)
# Words joined as in prose or code: `max_tokens`, `self.apiKey`, `env?.API_KEY!`.
_WORDS = compile_pattern(
    rb"""(?: [A-Z]?[a-z]{2,15}+(?![a-z]) | [A-Z]{2,15}+(?![A-Za-z]) | (?<![A-Za-z])[a-z]\b
           | (?<=[a-z]{2})(?:Id|To|Of|By|In|On|No|Or|Is|At)(?![a-z]) | [-_./ ] | [?!]\. )++
        (?: \? | (?<=[A-Z]{3})! )?""",
    re.VERBOSE,
)
# The same with a number or an acronym here and there: `token2`, `ed25519Seed`, `gpt-4o`, `userID`.
_NAME = compile_pattern(
    rb"""(?: (?:[A-Z]?[a-z]{3,15}+ | [A-Z]{2,12}(?![a-z])) \d{0,3}+
           | [-_./:@| ](?:\w{1,4}(?![A-Za-z0-9]))? | ^[a-z]{2,4}\d++(?=[A-Z_.]) | ^\w\w?[-_.] )++""",
    re.VERBOSE,
)
# A negation, or the start of a call, an index, a generic type or a path into a module.
_CODE = compile_pattern(
    rb"""!![A-Za-z(]
        | [!&*@$+-]{0,2}
          (?: (?:[A-Z]?[a-z]{2,}+ | [A-Z]{2,}+(?![a-z])) (?:\d++[a-z]?\d*+)? | (?<=[a-z]{2})[A-Z][a-z]?(?![a-z])
            | \b[a-z]\b | _ | [?!]?\. )++
          (?: !?[(\[] | <[A-Za-z] | :: | -> )""",
    re.VERBOSE,
)
# Commit hashes and UUIDs, which stay unless a name says outright that they are a credential.
_IDENTIFIER = compile_pattern(
    rb"[0-9a-f]{7,12}|[0-9a-f]{40}|[0-9a-f]{64}|(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
)
# Types, states and stand-ins that follow "password" in code and examples.
_NOT_A_PASSWORD = compile_pattern(
    rb"""(?i:str(?:ing)?|bool(?:ean)?|bytes|text|number|any|true|false|null|none|nil|undefined|required|optional
        |hidden|inherit|test|value|pass|pwd|\W+
        |(?:\w{1,40}\.){0,4}[a-z_ -]{0,40}(?:password|passwd|passphrase|secret|token|key)[a-z_ -]{0,40})""",
    re.VERBOSE,
)
_DIGIT = compile_pattern(rb"\d")
# Words that follow a flag's name in prose.
_AFTER_A_FLAG = compile_pattern(
    rb"flags?|options?|arg(?:ument)?s?|param(?:eter)?s?|and|the|for|was|with|when|instead|from"
)
# What stands before "key" when it is a credential and not a cache's or a dictionary's key.
_CREDENTIAL_KEY = compile_pattern(
    rb"(?i:api|secret|access|private|auth|account|signing|encryption|master|license|service|role|admin|app)[-_ ]?\Z"
)
# Tokens that are positions or public values.
_HARMLESS_TOKEN = compile_pattern(rb"(?i:page|next|continuation|cancellation|sync|progress|publickey)[-_ ]?\Z")


def is_generated(match: Match) -> bool:
    """Whether what follows a vendor's prefix was generated, unlike `hf_hub_download` or `sk-ant-your-key`."""
    body = match["body"]
    return bool(body.strip(b"xX0-_")) and not _WORDS.fullmatch(body)


def is_random(match: Match) -> bool:
    return looks_random(match["secret"])


def looks_random(value: bytes) -> bool:
    """Whether a value looks like a machine's credential: long enough, and neither code nor a name."""
    if len(value) < 8 or not value.isascii() or b" " in value or _PLACEHOLDER.search(value):
        return False
    return not (
        _WORDS.fullmatch(value) or _NAME.fullmatch(value) or _CODE.match(value) or _NOT_A_PASSWORD.fullmatch(value)
    )


def is_identifier(value: bytes) -> bool:
    return bool(_IDENTIFIER.fullmatch(value))


def names_a_credential(before_key: bytes) -> bool:
    return bool(_CREDENTIAL_KEY.search(before_key))


def is_token(match: Match) -> bool:
    """Whether the value given to a "token" is a credential."""
    return _is_credential(match) and not _HARMLESS_TOKEN.search(_before(match))


def is_key(match: Match) -> bool:
    """Whether the value given to a "key" is a credential. Most keys are not, so an unqualified one needs more."""
    value = match["secret"]
    if len(value) < 8:
        return False
    if names_a_credential(_before(match)):
        return _is_credential(match)
    if len(value) < 24 or not value.isalnum():
        return False
    return (value.lower() != value != value.upper() or _is_setting(match)) and is_random(match)


def is_password(match: Match) -> bool:
    """Whether a value that is certainly a literal, as in a URL, is somebody's password. People pick plain words."""
    value = match["secret"]
    return len(value) >= 3 and not (_PLACEHOLDER.search(value) or _NOT_A_PASSWORD.fullmatch(value))


def is_assigned_password(match: Match) -> bool:
    """Whether the value given to a "password" is one. A bare word there is a variable, a type or more prose."""
    value = match["secret"]
    if not is_password(match):
        return False
    if match["quote"]:
        return b" " not in value or _is_setting(match) or match[0].lower().startswith(b"passphrase")
    if _WORDS.fullmatch(value):
        return _is_setting(match) and value.isalpha() and value.islower()
    return len(value) >= 4 and value[0] < 0x80 and not _CODE.match(value)


def is_flag_password(match: Match) -> bool:
    """Whether the word after `--password` is one, and not the rest of a sentence or of a usage line."""
    value = match["secret"]
    return is_password(match) and not (_AFTER_A_FLAG.fullmatch(value) or (value.isalpha() and value.isupper()))


def is_url_password(match: Match) -> bool:
    """Whether what follows `user:` in a URL is a password. Without an `@` after it, it may be a port."""
    return is_password(match) if match[0].endswith(b"@") else is_random(match)


def is_surely_password(match: Match) -> bool:
    """Whether a value that nothing names has all that a password is asked to have."""
    value = _as_typed(match)
    has_all = all(re.search(sort, value) for sort in ("[a-z].*[a-z]", "[A-Z]", r"\d", "[!#$%&*@^]"))
    return has_all and shape_of(value) is Shape.CERTAIN


def is_paired_password(match: Match) -> bool:
    """Whether the X of `name / X` is a password. After an email address it needs less."""
    if b"@" in match.string[max(0, match.start() - 40) : match.start()].rpartition(b" ")[2]:
        return shape_of(_as_typed(match)) >= Shape.LIKELY
    return is_surely_password(match)


def is_account_password(match: Match) -> bool:
    """Whether the X of `root / X` or `root:X` is a password, and not a folder or a group."""
    shape = shape_of(_as_typed(match))
    is_chosen = re.fullmatch(rb"\w+(?: / |:)(?=.{7})[A-Za-z]+\d[A-Za-z]*\d\w*", match[0])
    return shape is Shape.CERTAIN or (shape is Shape.LIKELY and bool(is_chosen))


def is_secret(match: Match) -> bool:
    """Whether the value given to a "secret" is one. In a setting it may be a plain word, elsewhere it is a name."""
    return is_assigned_password(match) if _is_setting(match) else _is_credential(match)


def is_jwt(match: Match) -> bool:
    """Whether JSON in base64 has a web token's further parts, or is cut off before them."""
    token = match["secret"]
    return token.count(b".") >= 2 or b".eyJ" in token or match.string[match.end() : match.end() + 2] in (b"", b".")


def is_cookie(match: Match) -> bool:
    """Whether a Cookie header holds a value worth hiding."""
    return any(
        len(value) >= 8 and not _PLACEHOLDER.search(value) for value in re.findall(rb"=([^; ]+)", match["secret"])
    )


def _is_credential(match: Match) -> bool:
    """Whether an assigned value is random, or else a literal that somebody made up from words and digits."""
    value = match["secret"]
    if is_random(match):
        return True
    is_literal = (match["quote"] or _is_setting(match)) and b"/" not in value
    return bool(is_literal and len(value) >= 8 and _DIGIT.search(value)) and is_assigned_password(match)


def _as_typed(match: Match) -> str:
    return match["secret"].decode().replace("\\u0026", "&").replace("\\", "")


def _before(match: Match) -> bytes:
    """The rest of the name whose last word was matched."""
    return match.string[max(0, match.start() - 16) : match.start()]


def _is_setting(match: Match) -> bool:
    """Whether the name is in capitals, as in an environment file, where a value needs no quotes."""
    return match[0][:3].isupper()
