"""The quick look at a turn's end misses nothing that scoring would carry."""

from pathlib import Path

from carryforward.distill.rules import extract, screening, weights
from carryforward.transcripts import reading
from tests.chats import agent, chat

SENTENCES = Path(__file__).parents[3] / "benchmarks" / "plain_tuned.tsv"


def turn(*said):
    [document] = reading.documents(chat(1, *said))
    return document.session


def test_every_turn_with_a_plain_statement_or_a_claim_passes():
    turns = [turn(line.split("\t")[-1]) for line in SENTENCES.read_text(encoding="utf-8").splitlines()]
    turns.append(turn("pick a database", agent("Shall we use Postgres for the database?"), "yes"))
    shipped = weights.shipped()
    lasting = [one for one in turns if any(s.plain or s.claim for s in extract.persons_statements(one, shipped))]
    assert len(lasting) > 20
    assert [one.events[0].text for one in lasting if not screening.may_last(one)] == []


def test_an_errand_and_the_agents_own_rule_do_not():
    report = "Done. You must always run the migrations before the tests, because the schema is cached."
    assert not screening.may_last(turn("Add a footer to the invoice page.", agent(report)))
