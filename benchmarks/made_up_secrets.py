"""Secrets in each vendor's shape, made from a seed so that none is ever written down."""

import random
import re
import string
from base64 import b64encode
from dataclasses import dataclass

_ALNUM = string.ascii_letters + string.digits
_ALPHABETS = {
    "alnum": _ALNUM,
    "letters": string.ascii_letters,
    "digits": string.digits,
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase + "234567",
    "url": _ALNUM + "-_",
    "base64": _ALNUM + "+/",
    "typed": _ALNUM + "!#%*+^",
}
_PEM = "-----{} RSA PRIVATE " + "KEY-----"

# `<alphabet length>` is a secret part. `<alphabet length public>` is random too, but may stay.
SHAPES = {
    "Anthropic": "sk-ant-api03-<url 93>AA",
    "OpenAI project": "sk-proj-<url 156>",
    "OpenAI legacy": "sk-<alnum 48>",
    "OpenRouter": "sk-or-v1-<hex 64>",
    "GitHub classic": "ghp_<alnum 36>",
    "GitHub fine-grained": "github_pat_<alnum 22>_<alnum 59>",
    "GitLab": "glpat-<url 20>",
    "AWS key id": "AKIA<upper 16>",
    "AWS secret": "aws_secret_access_key = <base64 40>",
    "Azure storage": "AccountName=shop;AccountKey=<base64 86>==;EndpointSuffix=example.net",
    "Google key": "AIza<url 35>",
    "Google client secret": "GOCSPX-<url 28>",
    "Google access token": "ya29.<url 120>",
    "Slack token": "xoxb-<digits 12>-<digits 13>-<alnum 24>",
    "Slack webhook": "https://hooks.slack.com/services/T<upper 10>/B<upper 10>/<alnum 24>",
    "Stripe key": "sk_live_<alnum 99>",
    "Stripe webhook": "whsec_<alnum 32>",
    "npm": "npm_<alnum 36>",
    "PyPI": "pypi-Ag<url 150>",
    "Hugging Face": "hf_<letters 34>",
    "SendGrid": "SG.<url 22>.<url 43>",
    "Twilio": "SK<hex 32>",
    "Telegram": "https://api.telegram.org/bot<digits 10 public>:AA<url 33>/getMe",
    "Discord bot": b64encode(b"123456").decode() + "<alnum 18>.<url 6>.<url 38>",
    "Discord webhook": "https://discord.com/api/webhooks/<digits 19 public>/<url 68>",
    "Supabase access": "sbp_<hex 40>",
    "Supabase secret": "sb_secret_<url 31>",
    "Groq": "gsk_<alnum 52>",
    "Replicate": "r8_<alnum 37>",
    "DigitalOcean": "dop_v1_<hex 64>",
    "Docker": "dckr_pat_<url 27>",
    "Shopify": "shpat_<hex 32>",
    "Linear": "lin_api_<alnum 40>",
    "Notion": "ntn_<alnum 46>",
    "JWT": "eyJ<url 33>.eyJ<url 80>.<url 43>",
    "private key": "\n".join([_PEM.format("BEGIN"), *["<base64 64>"] * 4, "<base64 14>==", _PEM.format("END")]),
    "URL password": "postgres://shop:<alnum 14>@db.example.com:5432/shop",
    "URL parameter": "https://example.com/feed?access_token=<alnum 32>&page=2",
    "Bearer header": 'curl -H "Authorization: Bearer <alnum 40>"',
    "Basic header": "Authorization: Basic <base64 30>==",
    "key header": "X-Api-Key: <hex 32>",
    "Cookie header": "Cookie: theme=dark; session=<url 32>",
    "curl user": "curl -u shop:<alnum 16> https://example.com",
    "password flag": "login --password <typed 14> --verbose",
    "token flag": "deploy --token=<alnum 24>",
    "environment key": "export SHOP_API_KEY=<alnum 32>",
    "environment password": "DB_PASSWORD=<typed 12>",
    "JSON password": '{"user": "shop", "password": "<typed 12>"}',
    "YAML secret": "client_secret: <url 32>",
    "code constant": "const authToken = '<hex 32>';",
    "spoken token": "my token is <alnum 32>",
    "spoken password": "the password is <typed 12>",
}


@dataclass(frozen=True)
class Secret:
    text: str
    parts: list[str]

    def shows_in(self, text: str) -> bool:
        """Whether any six characters in a row of a secret part are left."""
        return any(part[at : at + 6] in text for part in self.parts for at in range(len(part) - 5))


def make(kind: str, rng: random.Random) -> Secret:
    parts = []

    def fill(slot: re.Match[str]) -> str:
        part = "".join(rng.choices(_ALPHABETS[slot[1]], k=int(slot[2])))
        if not slot[3]:
            parts.append(part)
        return part

    return Secret(re.sub(r"<(\w+) (\d+)( public)?>", fill, SHAPES[kind]), parts)
