import json
import random
import re
import uuid
from base64 import b64encode

import pytest

from benchmarks import redaction_sentences
from benchmarks.made_up_secrets import SHAPES, make
from carryforward.privacy.redaction.redact import redact


def secret_of(kind):
    return make(kind, random.Random(kind))


def nested(text, depth, **options):
    for _ in range(depth):
        text = json.dumps({"out": text, "n": 1}, **options)
    return text


def unnested(text, depth):
    for _ in range(depth):
        document = json.loads(text)
        assert document.keys() == {"out", "n"}
        text = document["out"]
    return text


@pytest.mark.parametrize("kind", SHAPES)
def test_a_secret_goes_and_its_surroundings_stay_at_any_depth_of_escaping(kind):
    secret = secret_of(kind)
    for before, after in [("é\n", "\nend"), ('said "', '" twice'), ("\x1b[32m", "\x1b[0m"), ("a\t", ", then")]:
        text = before + secret.text + after
        clean = redact(text)
        assert not secret.shows_in(clean)
        assert clean.startswith(before) and clean.endswith(after)
        assert clean.count("\n") == text.count("\n")
        for depth in (1, 2, 3):
            escaped = redact(nested(text, depth))
            assert unnested(escaped, depth) == clean
            assert redact(escaped) == escaped


@pytest.mark.parametrize("kind", ["AWS secret", "private key", "URL password", "Slack webhook", "Discord webhook"])
def test_escaped_slashes_hide_nothing(kind):
    text = secret_of(kind).text
    assert unnested(redact(nested(text, 1).replace("/", "\\/")), 1) == redact(text)


def test_a_value_stops_before_an_escape_that_is_no_part_of_it():
    assert redact(json.dumps({"password": "walrus\x1b"})) == json.dumps({"password": "[redacted:password]\x1b"})


def test_the_most_specific_kind_names_a_secret():
    assert redact(f"API_KEY={secret_of('Anthropic').text}") == "API_KEY=[redacted:anthropic-key]"


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("POSTGRES_PASSWORD: {}", "walrus"),
        ("JWT_SECRET={}", "walrus"),
        ('"password": "{}"', "walrus"),
        ('"password": "{}"', 'wal\\"r\\\\us'),
        ("password='{}'", "größe7"),
        ('passphrase = "{}"', "lamp river seven"),
        ('os.environ["DB_PASSWORD"] = "{}"', "walrus"),
        ('password: str = "{}"', "walrus"),
        ("**Password:** {}", "walrus7"),
        ("The password for staging is {}.", "Walrus2031"),
        ("I changed the password to `{}`", "walrus"),
        ("the password is {}", "Walrus!"),
        ("my password is {}.", "walrus"),
        ("redis://:{}@cache:6379", "wal@rus"),
        ("login --password {}", "walrus"),
        ("mysql -u root -p{} shop", "walrus7"),
        ("SHOP_API_KEY={}", "walrus2031"),
        ("use {} for now", "sk-live-" + "a1B2" * 5),
        ("HEROKU_API_KEY={}", str(uuid.UUID(int=3**80))),
    ],
)
def test_secrets_that_people_choose(template, value):
    assert re.sub(r"\[redacted:[a-z-]+\]", "{}", redact(template.format(value))) == template


@pytest.mark.parametrize(
    "text",
    [
        "token = get_token()",
        "password: string",
        "password = new_password",
        "password = form2.password",
        "max_tokens: 4096",
        "API_KEY=${API_KEY}",
        "API_KEY=your-api-key-here",
        "DB_PASSWORD=$DB_PASSWORD",
        "PASSWORD = os.getenv('PASSWORD')",
        "token: ${{ secrets.GITHUB_TOKEN }}",
        "const secret = process.env.SESSION_SECRET!;",
        "privateKey = hexToBytes(raw)",
        "let signing_key = ed25519_dalek::SigningKey::new();",
        '{"token": 123456789012, "password": null, "key": "user:42:profile"}',
        '{"prompt": "Password:", "next": "abc123"}',
        '"password": "Enter your password"',
        "postgres://user:password@localhost/db",
        "http://localhost:3000/@scope/package",
        "ssh://git@example.com:22/shop.git",
        "docker run -u 1000:1000 image",
        "Authorization: Bearer <token>",
        "pass the --password flag",
        "The password is required. The token is expired. The key is idempotency.",
        "keys look like sk-ant-... or ghp_" + "x" * 36,
        "the password is incorrect",
        "the key is nondeterministically chosen",
        "it runs on http://localhost:3000.",
        "http://localhost:3000?from=me@example.com",
        "mysql -u root -p shop",
        "use hf_hub_download",
        "task-" + "a1B2" * 8,
        "if key.startswith('-----BEGIN PRIVATE " + "KEY-----'): return parse_the_key(key)",
        f"commit {3**100:040x}, and the cache key is {3**100:040x}",
        f'{{"key": "{uuid.UUID(int=3**80)}"}}',
        "İstanbul \ud83d 密码",
        "",
    ],
)
def test_code_prose_placeholders_and_ids_stay(text):
    assert redact(text) == text
    assert redact(nested(text, 2)) == nested(text, 2)


@pytest.mark.parametrize("margin", ["{}\t", "   {}→", "+", "> ", "    ", "key.pem-{}-"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_private_key_in_a_listing_goes_line_by_line(margin, line_end):
    secret = secret_of("private key")
    lines = [*secret.text.split("\n"), "an_ordinary_line_that_follows"]
    text = line_end.join(margin.format(number) + line for number, line in enumerate(lines, 8))
    for depth in (0, 1):
        clean = unnested(redact(nested(text, depth)), depth)
        assert not secret.shows_in(clean)
        assert clean.count("[redacted:private-key]" + line_end) == 5
        assert clean.endswith(lines[-1])


def test_a_private_key_goes_without_its_heading_and_a_certificate_stays():
    rng = random.Random(2)
    for start, is_private in [(b"\x30\x82\x04\xa4\x02\x01\x00\x02", True), (b"\x30\x82\x03\x21\x30\x82", False)]:
        text = "\n".join(b64encode(head + rng.randbytes(48 - len(head))).decode() for head in (start, b"", b""))
        assert redact(text) == ("\n".join(["[redacted:private-key]"] * 3) if is_private else text)


@pytest.mark.parametrize("sentence", redaction_sentences.load("tuned"), ids=lambda sentence: sentence.text)
def test_a_sentence_loses_what_it_hands_over_and_nothing_else(sentence):
    clean = redact(sentence.text)
    assert re.sub(r"\[redacted:(password|token)\]", "⟦⟧", clean) == sentence.without_secrets
    assert redact(clean) == clean
    for depth, ensure_ascii in [(1, False), (1, True), (2, True)]:
        assert unnested(redact(nested(sentence.text, depth, ensure_ascii=ensure_ascii)), depth) == clean


def test_a_password_that_is_a_whole_message_goes():
    for separators in (",:", (", ", ": ")):
        for said, kept in [("W4lrus&co", "[redacted:password]"), ("react@18.2.0",) * 2, ("Base64Url",) * 2]:
            line = json.dumps({"role": "user", "content": said}, separators=separators)
            assert json.loads(redact(line))["content"] == kept


@pytest.mark.parametrize("name", ["passWord", "PassWord", "PASSWORD", "Api_Key", "APIKey"])
def test_a_name_counts_in_any_usual_case(name):
    assert "q8Zr2LmX0vTb" not in redact(f"{name}=q8Zr2LmX0vTb")


def test_any_mix_of_sentences_keeps_its_json_and_lines_and_is_stable():
    rng = random.Random(0)
    nouns = ["password", "密码", "пароль", "şifresi", "login", "the token", "PIN", "pass", "passphrase"]
    values = ["walrus", "walrus7", "W4lrus&co", "482913", "q8Zr2LmX0vTb7NcK", "admin", "ромашка"]
    between = [*"\"'`\\\n\t:=,./是「」", " ", " ", " is ", " is ", " / ", " as ", " with ", ": "]
    for _ in range(600):
        pieces = [rng.choice(nouns + values) + rng.choice(between) * rng.randint(0, 1) for _ in range(18)]
        texts = ["".join(pieces[at : at + rng.randint(1, 6)]) for at in (0, 6, 12)]
        depth, options = rng.randint(0, 2), {"ensure_ascii": rng.random() < 0.5}
        document = json.dumps([{texts[0]: 482913}, texts[1], 482913, texts[2]], **options)
        clean = redact(nested(document, depth, **options))
        pair, _, number, _ = json.loads(unnested(clean, depth))
        assert [*pair.values(), number] == [482913, 482913]
        assert redact(clean) == clean
        text = "\n".join(texts)
        assert redact(redact(text)) == redact(text)
        assert redact(text).count("\n") == text.count("\n")
        assert redact(text).startswith(redact(texts[0] + "\n"))


def test_attachments_and_opaque_reasoning_become_placeholders():
    blob = b64encode(random.Random(1).randbytes(3000)).decode()
    record = {"source": {"data": blob}, "url": f"data:image/png;base64,{blob}", "signature": blob, "data": "short"}
    assert json.loads(redact(json.dumps(record))) == {
        "source": {"data": "[redacted:attachment]"},
        "url": "data:image/png;base64,[redacted:attachment]",
        "signature": "[redacted:reasoning]",
        "data": "short",
    }


@pytest.mark.parametrize("depth", [0, 1])
def test_a_growing_file_keeps_its_redacted_lines(depth):
    texts = [secret_of(kind).text for kind in SHAPES] + [b64encode(b'{"page": 2}').decode().rstrip("="), "end"]
    lines = "".join(nested(text, depth) + "\n" for text in texts).splitlines(keepends=True)
    whole = redact("".join(lines))
    for count in range(len(lines)):
        assert whole.startswith(redact("".join(lines[:count])))


@pytest.mark.parametrize("kind", SHAPES)
def test_a_line_cut_inside_a_secret_does_not_show_its_start(kind):
    secret = secret_of(kind)
    line = nested(secret.text, 1)
    for part in secret.parts:
        for length in range(min(10, len(part)), len(part) + 2):
            assert not secret.shows_in(redact(line[: line.index(part) + length]))


def test_a_secret_is_found_wherever_it_falls_in_a_long_text():
    line = secret_of("GitHub fine-grained").text + "\n"
    for shift in range(0, len(line), 7):
        assert redact(" " * shift + line * 3000) == " " * shift + "[redacted:github-token]\n" * 3000


def test_any_mix_of_fragments_keeps_its_json_and_lines_and_is_stable():
    rng = random.Random(0)
    marks = [*"\"'`\\\n\t :=,{}[]@/&é", "password", "TOKEN=", "api_key", " is ", "Cookie: a=", "://u:", "x7Kq2mZp9"]
    for _ in range(3000):
        pieces = [make(rng.choice(list(SHAPES)), rng).text for _ in range(2)] + marks * 2
        texts = ["".join(rng.choices(pieces, k=rng.randint(1, 8))) for _ in range(3)]
        depth = rng.randint(0, 2)
        document = json.dumps([{texts[0]: texts[1]}, texts[2], 123456789], separators=rng.choice([",:", (", ", ": ")]))
        clean = redact(nested(document, depth, ensure_ascii=False))
        pair, _, number = json.loads(unnested(clean, depth))
        assert (len(pair), number) == (1, 123456789)
        assert redact(clean) == clean
        assert redact(texts[0]).count("\n") == texts[0].count("\n")


@pytest.mark.parametrize("piece", ["sk-", "eyJ", "token=", "://a:", "\\", "Cookie: a=", "ab."])
def test_a_secret_after_a_huge_run_of_near_misses_is_found(piece):
    secret = secret_of("GitHub classic")
    assert redact("password=" + piece * 100_000 + "\n" + secret.text).endswith("\n[redacted:github-token]")


@pytest.mark.parametrize("command", ["sshpass -p 'w4lrusTea' ssh pi@box", "redis-cli -h cache -a w4lrusTea ping"])
def test_a_password_in_a_clients_own_flag_goes(command):
    assert redact(command) == command.replace("w4lrusTea", "[redacted:password]")
