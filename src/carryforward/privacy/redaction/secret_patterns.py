"""What secrets look like: by a vendor's prefix, by the name they are given, or by where they stand.

Three things hold for every pattern. Its `secret` group takes no newline, no closing quote and no half of an escape.
It looks at no later line. And it cannot fail after reading far, so time stays linear.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

from carryforward.privacy.redaction import handovers
from carryforward.privacy.redaction import secret_values as values
from carryforward.privacy.redaction.credential_words import ACCOUNTS, Sort
from carryforward.privacy.redaction.nouns import NOUNS, Noun, spellings
from carryforward.privacy.redaction.possessive import compile_pattern

Check = Callable[[re.Match[bytes]], bool]
Reader = Callable[[re.Match[bytes]], Iterable[tuple[int, int]]]


@dataclass(frozen=True)
class Rule:
    """One kind of secret. `pattern` is tried where an anchor starts; `more` takes further lines."""

    kind: str
    anchors: frozenset[str]
    source: str
    is_secret: Check | None
    source_of_more: str
    read: Reader | None = None  # in place of a `secret` group: finds those near a match that `is_secret` lets by

    # Compiled when first needed: most never are, and compiling them all would delay every command.
    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        return compile_pattern(self.source.encode())

    @cached_property
    def more(self) -> re.Pattern[bytes] | None:
        return compile_pattern(self.source_of_more.encode()) if self.source_of_more else None


def _rule(kind: str, anchors: Iterable[str], pattern: str, is_secret: Check | None = None, more: str = "") -> Rule:
    return Rule(kind, frozenset(anchors), pattern, is_secret, more)


# The start of a word, also right after `\n`, `\u003e`, `%20` or a terminal's colour code, but not inside an escape.
_START = (
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrtbf])|(?<=\\u[0-9a-fA-F]{4})|(?<=%[0-9A-F]{2})"
    r"|(?<=\[m)|(?<=[\[;]\dm)|(?<=[\[;]\d\dm))"
    r"(?!(?<=\\)[nrtbfu])"
)
_QUOTE = r"""(?:\\*+["'`])"""
_SPACE = r"(?:[ \t]|\\++t){0,40}+"
_ALNUM = "[A-Za-z0-9]"
_HEX = "[0-9a-f]"
_URL_SAFE = r"[\w-]"
_DOTTED = r"(?:[\w-]|\.(?=[\w-]))"
# Some JSON writers escape `/`, `+` and `=`.
_BASE64 = r"(?:[A-Za-z0-9+/=]|\\++(?:/|u00(?:2[bB]|3[dD])))"


def _prefixed(kind: str, prefixes: str, alphabet: str, shortest: int, anchors: Iterable[str] = ()) -> Rule:
    """A token that a vendor marks with a prefix. At the end of the text it may be cut off, so any length counts."""
    starts = sorted(prefixes.split(), key=len, reverse=True)
    body = rf"{alphabet}{{{shortest},}}+|{alphabet}++(?=\.?\Z)"
    pattern = rf"{_START}(?P<secret>(?>{'|'.join(map(re.escape, starts))})(?P<body>{body})\w*+)"
    return _rule(kind, anchors or starts, pattern, values.is_generated)


_VENDOR_TOKENS = (
    _prefixed("anthropic-key", "sk-ant-api03- sk-ant-oat01- sk-ant-ort01- sk-ant-admin01- sk-ant-", _URL_SAFE, 20),
    _prefixed("carry-token", "carry_", _HEX, 64),
    _prefixed("openrouter-key", "sk-or-v1-", _ALNUM, 32),
    _prefixed("openai-key", "sk-proj- sk-svcacct- sk-admin-", _URL_SAFE, 20),
    _prefixed("openai-key", "sk-", _ALNUM, 20),
    _prefixed("github-token", "ghp_ gho_ ghu_ ghs_ ghr_", _ALNUM, 20),
    _prefixed("github-token", "github_pat_", r"\w", 22),
    _prefixed("gitlab-token", "glpat- gldt- glrt- glptt- glcbt-", _DOTTED, 20),
    _prefixed("aws-key-id", "AKIA ASIA", "[A-Z0-9]", 16),
    _prefixed("google-key", "AIza", _URL_SAFE, 30),
    _prefixed("google-oauth", "GOCSPX- ya29. 1//0", _DOTTED, 24),
    _prefixed("slack-token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", _URL_SAFE, 16),
    _prefixed("stripe-key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", _ALNUM, 16),
    _prefixed("npm-token", "npm_", _ALNUM, 30),
    _prefixed("pypi-token", "pypi-Ag", _URL_SAFE, 40),
    _prefixed("huggingface-token", "hf_", _ALNUM, 30),
    _prefixed("sendgrid-key", "SG.", _DOTTED, 60),
    _prefixed("twilio-key", "SK", _HEX, 32, anchors=[f"SK{digit:x}" for digit in range(16)]),
    _prefixed("supabase-key", "sbp_ sb_secret_", _URL_SAFE, 24),
    _prefixed("groq-key", "gsk_", _ALNUM, 40),
    _prefixed("xai-key", "xai-", _ALNUM, 40),
    _prefixed("perplexity-key", "pplx-", _ALNUM, 40),
    _prefixed("replicate-token", "r8_", _ALNUM, 30),
    _prefixed("langsmith-key", "lsv2_pt_ lsv2_sk_", r"\w", 32),
    _prefixed("digitalocean-token", "dop_v1_ doo_v1_ dor_v1_", _HEX, 40),
    _prefixed("docker-token", "dckr_pat_ dckr_oat_", _URL_SAFE, 20),
    _prefixed("shopify-token", "shpat_ shpss_ shpca_ shppa_", _HEX, 32),
    _prefixed("linear-key", "lin_api_", _ALNUM, 32),
    _prefixed("notion-token", "ntn_", _ALNUM, 40),
    _prefixed("figma-token", "figd_", _URL_SAFE, 32),
    _prefixed("atlassian-token", "ATATT3", r"[\w=-]", 40),
    _prefixed("sentry-token", "sntrys_ sntryu_", r"[\w+/=]", 40),
    _prefixed("vault-token", "hvs. hvb.", _URL_SAFE, 24),
    _prefixed("tailscale-key", "tskey-", _URL_SAFE, 24),
    _prefixed("age-key", "AGE-SECRET-KEY-1", _ALNUM, 50),
)

# A Discord bot token starts with the bot's number in base64.
_DISCORD_STARTS = {b64encode(b"%d" % number).decode() for number in range(100, 1000)}
# What lies between two lines of a key: line ends, quoting, margins, line numbers, file names and PEM headers.
_KEY_GAP = (
    r"""(?:\\++[nrt"]|\\++u2192|\d{1,6}(?=[ \t:|]|\xe2|\\++[tu])|\+(?=[ "'])|\xe2[\x80-\xbf]{2}|[\s"',>|#*:\\]|-(?!-)"""
    r"|[\w/-]{0,80}+\.[\w./]{1,80}+[:-](?:\d{1,6}[:-])?"
    r"|(?:Proc-Type|DEK-Info|Version|Comment): [^\\\n\"]{0,80}+){0,120}+"
)
# A line of a key. Only the last is short, and it is known by its padding, its length or the end of the text.
_KEY_LINE = rf"(?P<secret>{_BASE64}{{20,}}+|{_BASE64}++\Z)"
_LAST_KEY_LINE = rf"(?P<secret>{_BASE64}{{20,}}+|\+?(?:{_BASE64}{{4}})++(?=[\r\n]|\\++[nr]| ?-----)|{_BASE64}++\Z)"

# Secrets known by their whole shape.
_SHAPED = (
    _rule("jwt", ["eyJ"], rf"{_START}(?P<secret>eyJ{_DOTTED}++)", values.is_jwt),
    _rule(
        "private-key",
        ["-----BEGIN "],
        rf"-----BEGIN (?:[A-Z0-9]{{2,12}} ){{0,2}}PRIVATE KEY(?: BLOCK)?-----{_KEY_GAP}{_KEY_LINE}",
        more=_KEY_GAP + _LAST_KEY_LINE,
    ),
    # Without its heading, a private key is known by how PKCS #1, PKCS #8, SEC 1 and OpenSSH start.
    _rule(
        "private-key",
        ["MII", "MIGHAgEA", "MC4CAQAw", "MHcCAQEE", "b3BlbnNzaC1rZXk"],
        rf"{_START}(?=MII{_BASE64}{{3}}IBA[AD]|MIGHAgEA|MC4CAQAw|MHcCAQEE|b3BlbnNzaC1rZXk){_KEY_LINE}",
        more=_KEY_GAP + _LAST_KEY_LINE,
    ),
    _rule("key", ["sk-"], rf"{_START}(?P<secret>sk-[\w-]{{20,}}+)", values.is_random),
    _rule("telegram-token", [":AA"], r"(?<=\d{7}):(?P<secret>AA(?:[\w-]{30,}+|[\w-]++\Z))"),
    _rule(
        "discord-token",
        _DISCORD_STARTS,
        rf"{_START}(?P<secret>[MNO](?:{_ALNUM}{{22,27}}\.[\w-]{{6}}\.[\w-]{{27,}}+|[\w.-]{{11,60}}\Z))",
        values.is_random,
    ),
    _rule(
        "slack-webhook",
        ["hooks.slack.com"],
        r"hooks\.slack\.com\\*/(?:services|workflows|triggers)\\*/(?P<secret>(?:\w|\\*+/)++)",
        values.is_random,
    ),
    _rule(
        "discord-webhook",
        ["webhooks/", "webhooks\\"],
        r"webhooks\\*/\d{17,20}\\*/(?P<secret>[\w-]++)",
        values.is_random,
    ),
)

# A quoted value, with the escapes of its own depth. A quote before `,`, `:`, `}` or `]` closes a JSON string instead.
_QUOTED = r"""(?:[^\\"\r\n]|(?P=depth)\\(?P=depth)[\\"]|\\++(?:/|u(?!00[01]|0022)[0-9a-fA-F]{4}))++"""
_SINGLE_QUOTED = r"""(?:[^\\"'`\r\n]|\\++(?:/|u(?!00[01]|002[27])[0-9a-fA-F]{4}))++"""
# A bare value: printable ASCII up to a space, a quote, the next parameter, or punctuation that ends it.
_BARE = (
    r"(?:[\w!#$%(+/<=>?@\[^{~-]|\*(?!\*(?![\w*]))|::"
    r"|(?:[.,:)\]}|]|[&;](?!\w{1,40}=))(?=[\w!#$%*+@^~-])|\\++/)++"
)
_VALUE = (
    r"""(?P<quote>(?P<double>(?P<depth>\\*+)")(?![\s,:}\]])|\\*+['`](?![\s,:}\])]))?+"""
    rf"(?P<secret>(?(double){_QUOTED}|(?(quote){_SINGLE_QUOTED}|{_BARE})))"
)
# `= x`, `: x`, `": "x`, `"] = "x`, `: str = "x`, `:** x`.
# After a quoted name the value must be quoted too, as a bare one there is a JSON number or literal.
_ASSIGNS = (
    rf"(?:{_QUOTE}\]?{_SPACE}(?:=>|[:=]){_SPACE}(?={_QUOTE})"
    rf"|(?:: ?&?(?i:str|string)(?= ?=)|\*\*)?{_SPACE}"
    rf"(?::=|=>(?= ?{_QUOTE})|=(?![=>~])|:(?!:)(?:\*\*(?= ))?|\xef\xbc\x9a){_SPACE})"
)
_HEADER_VALUE = r"(?P<secret>(?:[\w+/=~:-]|\.(?=\w)|\\++/)++)"
_COOKIE_CHARACTER = r"[\w!#$%&*+./:=@^|~{}-]"


def _assigned(kind: str, names: str, is_secret: Check) -> Rule:
    """A value given to a name that ends in one of `names`. Anchors take in the next mark, so `tokens` is free."""
    ends = ["'", "\\", "=", ":", " =", " :", "  ", "\t", "**", "：", *('"' + mark for mark in ":=] \t\\")]
    anchors = [spelling + end for name in names.split() for spelling in spellings(name) for end in ends]
    return _rule(kind, anchors, rf"(?i:{'|'.join(names.split())}){_ASSIGNS}{_VALUE}", is_secret)


def _flag(kind: str, flags: str, is_secret: Check) -> Rule:
    """A value that follows a command-line flag."""
    anchors = [f"{flag} " for flag in flags.split()]
    return _rule(kind, anchors, rf"(?:{'|'.join(flags.split())}) (?!-){_VALUE}", is_secret)


# Secrets known by what stands before them.
_NAMED = (
    _rule(
        "url-password",
        ["://", ":\\/\\/"],
        r""":\\?/\\?/[\w.%+~-]{0,100}+:(?!\d{2,5}[?#,;)\]])"""
        r"""(?P<secret>(?:[^\s\\"'`/@<>]{1,200}+(?:@(?=[^\s\\"'`/@<>,]{1,200}+@))?){1,4}+)"""
        r"(?:@(?=[\w\[${])|@?\Z)",
        values.is_url_password,
    ),
    _rule(
        "authorization",
        spellings("authorization"),
        rf"(?i:authorization){_ASSIGNS}{_QUOTE}?(?:[A-Za-z-]{{3,12}} )?{_HEADER_VALUE}",
        values.is_random,
    ),
    _rule("authorization", spellings("bearer "), rf"(?i:bearer) (?=[\w+/=.~-]{{16}}){_HEADER_VALUE}", values.is_random),
    _rule(
        "cookie",
        [spelling + end for spelling in spellings("cookie") for end in ":\"'\\"],
        rf"(?i:cookie){_ASSIGNS}{_QUOTE}?(?P<secret>[\w.-]{{1,80}}+=(?:{_COOKIE_CHARACTER}|; ?(?=[\w.-]{{1,80}}+=))++)",
        values.is_cookie,
    ),
    _rule(
        "password",
        [" -u ", " --user "],
        rf""" (?:-u|--user) {_QUOTE}?[A-Za-z][\w.@-]{{0,80}}+:(?!/)(?P<secret>{_BARE})""",
        values.is_random,
    ),
    _assigned("password", "password passwd passphrase _pass _pwd", values.is_assigned_password),
    _assigned("secret", "secret secret_key secret_key_base", values.is_secret),
    _assigned("token", "token _auth credential credentials", values.is_token),
    _assigned("key", "key", values.is_key),
    _flag("password", "--password --passphrase", values.is_flag_password),
    _rule("password", ["mysql"], rf"""mysql[\w =.:-]{{0,100}}? -p{_VALUE}""", values.is_password),
    _rule("password", ["sshpass"], rf"""sshpass -p ?{_VALUE}""", values.is_password),
    _rule("password", ["redis-cli"], rf"""redis-cli[\w =.:-]{{0,100}}? -a {_VALUE}""", values.is_password),
    _flag("token", "-token -secret -api-key --apikey -secret-key -access-key", values.is_random),
)


def _spoken(noun: Noun) -> Rule:
    """A credential that a sentence hands over."""
    anchors, pattern = noun.anchors_and_pattern()
    kind = "token" if noun.sort in (Sort.TOKEN, Sort.KEY) else "password"
    return Rule(kind, frozenset(anchors), pattern, noun.may_hand_over, "", partial(handovers.find, noun))


_TYPED = r"(?P<secret>(?:[\w!#$%&*+@^~-]|[.?](?=[\w!#$%&*+@^~])|\\++u0026){5,64}+)"
_HAS_SYMBOL = r"(?=[\w.+-]{0,64}+(?:[!#$%&*@^]|\\++u0026))"
_AFTER_DOMAIN = r"(?:(?<=\.\w\w)|(?<=\.\w{3})|(?<=\.\w{4})|(?<=\.\w{5}))"
_MESSAGE_FIELDS = ('user","content', 'user", "content', "text", "message", "prompt", "Prompt")

# Passwords that no noun announces: after a name, or as all that a message says.
_UNANNOUNCED = (
    _rule(
        "password",
        [" / "],
        rf"(?:{_AFTER_DOMAIN} / `?|(?<=[\w`]) / `?{_HAS_SYMBOL}){_TYPED}(?![/(])",
        values.is_paired_password,
    ),
    _rule(
        "password",
        [spelling + mark for name in ACCOUNTS.split() for spelling in spellings(name) for mark in (" / ", "/", ":")],
        rf"(?<![\w/.@:-])[A-Za-z]++(?: / |[/:]){_TYPED}(?![/(:])",
        values.is_account_password,
    ),
    _rule(
        "password",
        [f'{field}":{space}"' for field in _MESSAGE_FIELDS for space in ("", " ")],
        rf"""(?:user", ?")?\w++": ?"{_HAS_SYMBOL}{_TYPED}(?:\\n)?"(?=[,}}])""",
        values.is_surely_password,
    ),
)


# Long enough to be no identifier. Whole runs are taken at a time, since these can be megabytes,
# and ranges are several times as quick as `\w`.
_LONG_BASE64 = r"(?P<secret>(?=[A-Za-z0-9_+/=\\-]{200})(?:[A-Za-z0-9_+/=-]++|\\++/)++)"


def _blob(kind: str, fields: str) -> Rule:
    """A JSON field that holds a long run of base64."""
    anchors = [field + end for field in fields.split() for end in ('":"', '": "', '\\"', "\\\\")]
    pattern = rf"""(?:{"|".join(fields.split())})\\*+": ?\\*+"{_LONG_BASE64}(?=\\*+"|\\*+\Z)"""
    return _rule(kind, anchors, pattern)


# Not secrets, but large, unreadable, and impossible to check for them.
_BLOBS = (
    _rule("attachment", [";base64,"], f";base64,{_LONG_BASE64}"),
    _blob("attachment", "data base64 blob"),
    _blob("reasoning", "signature Signature encrypted_content EncryptedContent"),
)

BLOB_KINDS = frozenset(rule.kind for rule in _BLOBS)

# Where two rules find the same text, the earlier one names it.
RULES = (*_VENDOR_TOKENS, *_SHAPED, *_NAMED, *map(_spoken, NOUNS), *_UNANNOUNCED, *_BLOBS)
