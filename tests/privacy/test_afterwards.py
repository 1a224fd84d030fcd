"""What was made private or forgotten does not come back as a fix, a subagent's log, an imported line or a guard."""

import json
from pathlib import Path

import pytest

from tests.capture.test_agent_memories import SANDBOX, claudes, held
from tests.hook.test_actions import MISSING, after_failure, entry
from tests.hooked import Agent, tell, work
from tests.stored import stored
from tests.teams import holding
from tests.transcripts.logs import assistant, claude, codex, exchange, user

MIRROR = "pypi.quokka.example"
SESSION = "0a1b2c3d-1111-2222-3333-444455556666"


def mend(agent, prompt):
    agent.prompt(prompt)
    agent.call("Bash", MISSING, failed=True, command="pytest -q")
    agent.call("Bash", "Installed", command=f"pip install --index-url https://{MIRROR} pyyaml")
    agent.call("Bash", "3 passed", command="pytest -q")
    agent.write("assistant", "The tests pass.")


def end(agent, *prompts):
    for prompt in prompts:
        agent.turn(prompt)
    agent.fire("SessionEnd")
    work()


def copy(log, to, **fields):
    to.parent.mkdir(parents=True, exist_ok=True)
    records = (json.loads(line) | fields for line in log.read_text(encoding="utf-8").splitlines())
    to.write_text("".join(json.dumps(one) + "\n" for one in records), encoding="utf-8")


@pytest.mark.parametrize("child", ["fork", "subagent"])
def test_what_came_of_a_session_goes_when_it_is_made_private(carry, child):
    agent, other = Agent("s1"), Agent("s2")
    mend(agent, "Make the tests run.")
    if child == "fork":
        log, fields = agent.transcript.with_name("f.jsonl"), {"sessionId": "f", "forkedFrom": {"sessionId": "s1"}}
    else:
        log, fields = (
            agent.transcript.with_suffix("") / "subagents/agent-a.jsonl",
            {"isSidechain": True, "agentId": "a"},
        )
    copy(agent.transcript, log, **fields)
    end(other, "The wombat importer came up in s1.")
    carry("ingest", agent.transcript, log)
    assert MIRROR in after_failure(MISSING)
    end(agent, "Don't save this conversation.")
    assert MIRROR not in after_failure(MISSING, Agent("later")) + carry("search", "pyyaml").out
    assert "wombat" in carry("search", "importer").out


@pytest.mark.parametrize(
    "said",
    [
        f"Make the tests run. <private>Our mirror is {MIRROR}</private>",
        f"Make the tests run with <private>{MIRROR}</private>",
        "Make the tests run for <private>quokka</private>.",
        f"Don't save this: our mirror is {MIRROR}, so make the tests run.",
    ],
)
def test_a_private_value_is_not_kept_in_a_command(carry, said):
    mend(agent := Agent("s1"), said)
    end(agent)
    found = carry("search", "pyyaml").out
    assert (after_failure(MISSING), "pip install" in found, "quokka" in found) == ("", True, False)


ASKED = f"Make the tests run. <private>Our mirror is {MIRROR}</private>"
PASSED_ON = f"Install pyyaml from {MIRROR} and report back."


def family(client):
    """A session's log, and those of the subagents under it."""
    if client == "claude":
        aside = {"isSidechain": True, "agentId": "a"}
        logs = {
            "s1.jsonl": claude(user(ASKED), assistant("Done.")),
            "s1/subagents/agent-a.jsonl": claude(user(PASSED_ON, **aside), assistant("Installed pyyaml.", **aside)),
        }
    else:
        logs = {"1.jsonl": codex(*exchange(ASKED, "Done."))}
        for number in (2, 3):
            source = {"subagent": {"thread_spawn": {"parent_thread_id": f"s{number - 1}"}}}
            logs[f"{number}.jsonl"] = codex(*exchange(PASSED_ON, "Installed pyyaml."), id=f"s{number}", source=source)
    for name, text in logs.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    return [Path(name) for name in logs]


@pytest.mark.parametrize("client", ["claude", "codex"])
@pytest.mark.parametrize("at_once", [True, False])
def test_private_words_go_from_a_subagents_log(carry, home, client, at_once):
    logs = family(client)
    for batch in [logs] if at_once else [[log] for log in logs]:
        carry("ingest", "--project", "shop", *batch)
    assert b"quokka" not in stored(home)
    assert stored(home).count(b"install pyyaml from [private]") >= len(logs) - 1


def test_a_subagent_is_skipped_where_its_parents_private_words_are_not_known(carry, home):
    parent, child = family("claude")
    carry("ingest", "--project", "shop", parent)
    parent.unlink()
    assert "private text" in carry("ingest", "--project", "shop", "--json", child).json["notices"][0]["cause"]
    assert b"quokka" not in stored(home)


@pytest.mark.parametrize("how", ["forgotten", "made private"])
def test_the_agents_memory_of_a_session_goes_with_it(carry, home, how):
    claudes("refunds.md", f"---\nname: refunds\noriginSessionId: {SESSION}\n---\n{SANDBOX}\n")
    end(agent := Agent(SESSION), "Look at the importer.")
    assert SANDBOX in held()
    if how == "forgotten":
        carry("forget", "--session", SESSION, "--yes")
        assert holding(home, SANDBOX[:30]) == []
    else:
        end(agent, "Don't save this conversation.")
    assert SANDBOX[:30] not in carry("list", "--all").out + carry("search", "sandbox").out


def test_a_forgotten_memory_takes_its_files_name_out_of_the_store(carry, home):
    claudes("user_dialysis.md", "The user has dialysis on Thursday mornings.\n")
    tell("Look at the importer.")
    carry("forget", entry("dialysis").id, "--yes")
    assert b"dialysis" not in (home / "carry.db").read_bytes()


def test_a_forgotten_rule_takes_its_guards_patterns_with_it(carry, home):
    tell("From now on, never ssh into quokka-prod.")
    carry("remember", "Never run make reset-db.")
    carry("guard", entry("quokka").id, "--runs", "ssh quokka-prod")
    carry("guard", entry("reset-db").id, "--runs", "make reset-db")
    carry("forget", entry("quokka").id, "--yes")
    assert (holding(home, "quokka"), entry("reset-db").guard.runs) == ([], ("make reset-db",))
