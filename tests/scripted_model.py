"""A real command that plays the model: it keeps each prompt, and prints the answers that it was given, in turn."""

import json
import shlex
from pathlib import Path

SCRIPT = """\
n=$(ls "$0".*.prompt 2>/dev/null | wc -l | tr -d ' ')
cat > "$0.$n.prompt"
cat "$0.$n.answer"
"""


class ScriptedModel:
    def __init__(self, monkeypatch):
        self.script, self.given = Path("model.sh").absolute(), 0
        self.script.write_text(SCRIPT, encoding="utf-8")
        monkeypatch.setenv("CARRY_MODEL_COMMAND", f"sh {shlex.quote(str(self.script))}")

    def will_say(self, *answers):
        """Once they run out, the command fails."""
        self.given = max(self.given, len(self.prompts))
        for one in answers:
            text = one if isinstance(one, str) else json.dumps(one)
            Path(f"{self.script}.{self.given}.answer").write_text(text, encoding="utf-8")
            self.given += 1

    @property
    def prompts(self):
        total = len(list(self.script.parent.glob("model.sh.*.prompt")))
        return [Path(f"{self.script}.{number}.prompt").read_text(encoding="utf-8") for number in range(total)]


def answer(*items, sessions=1):
    return {"sessions": [{"id": f"s{n + 1}", "thesis": f"Thesis {n + 1}."} for n in range(sessions)], "items": items}


def item(text, *quotes, id="n1", kind="decision", value=4, turn=1, assent="", **fields):
    evidence = [{"turn": turn, "quote": quote, "assent": assent} for quote in quotes or [text]]
    return {"id": id, "text": text, "kind": kind, "value": value, "evidence": evidence, **fields}
