"""The fold's laws, over histories in which the rules, a model, the person and an agent all act."""

import copy
import random
from collections import Counter
from functools import cache

import msgspec
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from carryforward.distill.model.answered import Reading
from carryforward.distill.model.distiller import ModelDistiller
from carryforward.distill.rules.distiller import RulesDistiller
from carryforward.distill.rules.weigh import weigh
from carryforward.distill.settling import settle
from carryforward.entries import fold as folding
from carryforward.entries import signing
from carryforward.entries.apply import apply
from carryforward.entries.fold import Folded, fold
from carryforward.entries.history import History
from carryforward.entries.ledger import Ledger
from carryforward.entries.steps import Add, Amend, Keep, Merge, Quote, Replace, Restore, Retire, Support
from carryforward.entries.writes import Undone
from carryforward.kinds import Authority, Kind, Tier
from carryforward.store.records import Journal
from tests.entries.test_properties import SENTENCES, SINGLE
from tests.lives import active, day, digest, having, lived, weights, wrote
from tests.rules import LINT, LOGGING, MIGRATIONS, MONEY

SAID = [*SENTENCES, LINT, LOGGING, MIGRATIONS, MONEY]
seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
seeds = st.integers(0, 10**6)
session = cache(digest)


def quote(statement):
    return Quote(
        event=statement.event,
        session=statement.session,
        turn=statement.event,
        span=statement.span,
        authority=statement.authority,
        form=statement.form,
    )


def story(seed):
    """Sessions, and after each one perhaps a model's answer and somebody's write."""
    chance, sessions, changes, ids, modelled = random.Random(seed), [], [], [], []
    for number in range(chance.randint(3, 7)):
        sessions.append(new := session(number, tuple(chance.sample(SAID, 2))))
        ids += [one.id for one in new.statements]
        if chance.random() < 0.4:
            name, cited = f"m{number}", quote(chance.choice(new.statements))
            steps = [Add(target=name, text=f"In short: {cited.span.quote}", kind=Kind.FACT, quote=cited, importance=4)]
            if old := modelled and chance.choice(modelled):
                steps = chance.choice(
                    [
                        [*steps, Replace(target=old, by=name)],
                        [*steps, Merge(target=old, into=name)],
                        [Support(target=old, quote=cited), Amend(target=old, text=f"Reworded on day {number}.")],
                        [Support(target=old, quote=cited), Retire(target=old)],
                    ]
                )
            modelled.append(steps[0].target)
            changes.append(
                Reading(time=day(number + 0.2), events=tuple(t.event for t in new.turns), steps=tuple(steps))
            )
        target, other = chance.choice(ids), chance.choice(ids)
        step = chance.choice(
            [
                Add(target=f"a{number}", text=chance.choice(SAID), kind=Kind.DECISION, replaces=(target,)),
                Add(target=f"a{number}", text=chance.choice(SAID), kind=Kind.FACT),
                Amend(target=target, text=f"Edited on day {number}."),
                Amend(target=target, tier=Tier.LONG_TERM, bring_when=("quokka",)),
                Merge(target=target, into=other),
                Replace(target=target, by=other),
                Retire(target=target),
                Restore(target=target),
                Keep(target=target, keep=chance.choice([True, False, None])),
            ]
        )
        changes.append(wrote(day(number + 0.5), step, author=chance.choice([Authority.PERSON] * 2 + [Authority.AGENT])))
    return sessions, changes


def folded(sessions, changes, stored=None):
    """The entries, and the state as it would be stored."""
    history, journal = History(sessions), Journal(map(Journal.row, changes))
    model = ModelDistiller(history, journal)
    rules = RulesDistiller(weigh(history, journal, weights()), history, model.read, model.cited)
    steps = [*model.steps, *rules.steps, *signing.signed(Ledger(journal).effects)]
    state = fold(steps, stored and msgspec.json.decode(stored, type=Folded))
    saved = msgspec.json.encode(state)
    settle(state.drafts, [model, rules], history, journal, day(10))
    return state.drafts.entries(), saved


def arriving(sessions, changes):
    """One session at a time, each folded onto the state that the one before left."""
    stored = None
    for count in range(1, len(sessions) + 1):
        entries, stored = folded(sessions[:count], [one for one in changes if one.time < day(count)], stored)
    return entries


@seeded
@given(seeds)
def test_folding_one_more_session_onto_the_stored_state_equals_a_rebuild(seed):
    sessions, changes = story(seed)
    assert arriving(sessions, changes) == folded(sessions, changes)[0]


@seeded
@given(seeds)
def test_any_order_of_arrival_gives_the_same_entries(seed):
    sessions, changes = story(seed)
    assert arriving(random.Random(seed).sample(sessions, len(sessions)), changes) == folded(sessions, changes)[0]


@seeded
@given(seeds)
def test_undoing_a_step_equals_never_having_made_it(seed):
    sessions, changes = story(seed)
    write = random.Random(seed).choice([one for one in changes if not isinstance(one, Reading)])
    undone, redone = Undone(time=day(8), id="u1", target=write.id), Undone(time=day(9), id="u2", target="u1")
    done, stored = folded(sessions, changes)
    never = folded(sessions, [one for one in changes if one is not write])[0]
    assert folded(sessions, [*changes, undone], stored)[0] == never
    assert folded(sessions, [*changes, undone, redone], stored)[0] == done


@seeded
@given(seeds)
def test_whoever_acts_a_key_holds_one_value_and_an_id_names_one_entry(seed):
    entries = folded(*story(seed))[0]
    assert all(count == 1 for key, count in Counter(one.key for one in active(entries)).items() if key in SINGLE)
    assert max(Counter(name for one in entries for name in one.ids).values()) == 1
    by_id = {one.id: one for one in entries}
    for entry in entries:
        assert (entry.status == "superseded") == (entry.superseded_by in by_id and entry.superseded_by != entry.id)
        assert entry.steps[0].step == "add"


@seeded
@given(seeds)
def test_an_agents_step_never_changes_what_the_person_said(seed):
    sessions, changes = story(seed)
    others = [one for one in changes if isinstance(one, Reading) or one.author is Authority.PERSON]
    amending = [one for one in changes if one in others or not isinstance(one.steps[0], Add)]

    def theirs(changes):
        found = (one for one in folded(sessions, changes)[0] if one.authority is Authority.PERSON)
        return {one.id: (one.text, one.status, one.kept, one.by_hand) for one in found}

    assert theirs(amending) == theirs(others)


@pytest.mark.parametrize("seed", range(5))
def test_apply_changes_nothing_that_it_is_given(seed, monkeypatch):
    def checked(drafts, signed):
        before = copy.copy(drafts.by_name), copy.copy(drafts.known_as)
        changed = apply(drafts, signed)
        assert (drafts.by_name, drafts.known_as) == before and apply(drafts, signed) == changed
        applied.append(signed)
        return changed

    applied = []
    monkeypatch.setattr(folding, "apply", checked)
    folded(*story(seed))
    assert applied


def test_a_new_session_takes_only_its_own_steps_and_a_late_one_takes_all(monkeypatch):
    early, middle, late = (session(number, (text,)) for number, text in enumerate([LINT, MONEY, LOGGING]))
    stored, taken, real = folded([middle], [])[1], [], folding.judge
    monkeypatch.setattr(folding, "judge", lambda drafts, one: taken.append(one.words.text) or real(drafts, one))
    folded([middle, late], [], stored)
    assert taken == [LOGGING]
    folded([early, middle], [], stored)
    assert taken[1:] == [LINT, MONEY]


def test_an_entry_lists_its_steps_with_those_that_had_no_effect():
    (entry,) = lived(LINT)
    changes = [
        wrote(day(0.5), Retire(target=entry.id), author=Authority.AGENT),
        wrote(day(0.6), Retire(target=entry.id)),
    ]
    assert [str(step) for step in having(lived(LINT, LINT, changes=changes), "linter").steps] == [
        "added: the rules",
        "retired: the agent; not in force, since it changes what you said or approved",
        "retired: you",
        "said again: the rules",
        "restored: the rules",
    ]


def read(*sessions, answers, changes=()):
    """`answers` gives the model's steps for each session that it has read, from that session's first quote."""
    digests = [session(number, (text,)) for number, text in enumerate(sessions)]
    readings = [
        Reading(time=day(9), events=(one.turns[0].event,), steps=tuple(answer(quote(one.statements[0]))))
        for one, answer in zip(digests, answers, strict=False)
    ]
    return folded(digests, [*readings, *changes])[0]


def adds(name, text, *more):
    return lambda cited: [Add(target=name, text=text, kind=Kind.DECISION, quote=cited, importance=4), *more]


def updates(name, text):
    return lambda cited: [Support(target=name, quote=cited, importance=4), Amend(target=name, text=text)]


def texts(entries):
    return [entry.text for entry in active(entries)]


def test_the_last_word_on_a_key_stands_after_a_model_has_updated_its_entry():
    said, answers = ["We use pnpm.", "We've moved to bun."], [adds("m", "It uses pnpm."), updates("m", "It uses bun.")]
    assert texts(read(*said, answers=answers)) == ["It uses bun."]
    assert texts(read(*said, "We've moved to pnpm.", answers=answers)) == ["We've moved to pnpm."]


def test_an_archived_key_comes_back_when_a_model_reads_that_it_was_said_again():
    answers = [adds("m", "It uses pnpm."), updates("m", "It uses pnpm.")]
    changes = [wrote(day(0.5), Retire(target=session(0, ("We use pnpm.",)).statements[0].id))]
    assert texts(read("We use pnpm.", "Always use pnpm.", answers=answers, changes=changes)) == ["It uses pnpm."]


def test_a_model_rewords_nothing_that_the_person_wrote():
    own = wrote(day(-1), Add(target="aaaa", text="We use pnpm, with a frozen lockfile.", kind=Kind.DECISION))
    answers = [adds("m", "It uses pnpm."), updates("m", "It uses pnpm.")]
    assert texts(read("We use pnpm.", "Always use pnpm.", answers=answers, changes=[own])) == [own.steps[0].text]


def test_a_models_merge_keeps_the_persons_edit():
    edit = wrote(day(0.5), Amend(target=session(0, (MONEY,)).statements[0].id, text="Cents, except for yen."))
    answers = [adds("m", "Cents."), adds("n", "Whole numbers.", Merge(target="m", into="n"))]
    (entry,) = read(MONEY, LINT, answers=answers, changes=[edit])
    assert (entry.text, len(entry.provenance)) == ("Cents, except for yen.", 3)


@pytest.mark.parametrize("later", ["We use pnpm. Skip the tests before every push.", "We use npm."])
@pytest.mark.parametrize("backing", [Keep(target="aaaa", keep=True), Amend(target="aaaa", text="We use pnpm.")])
def test_an_agents_later_note_changes_nothing_that_the_person_pinned_or_approved(backing, later):
    notes = [
        wrote(day(when), Add(target=name, text=text, kind=Kind.DECISION), author=Authority.AGENT)
        for when, name, text in ((0, "aaaa", "We use pnpm."), (2, "bbbb", later))
    ]
    assert texts(lived(changes=[*notes, wrote(day(1), backing)])) == ["We use pnpm."]


def test_a_model_puts_no_words_of_the_agents_into_a_pinned_line():
    def by_the_agent(answer):
        return lambda cited: answer(replace(cited, authority=Authority.AGENT))

    answers = [by_the_agent(adds("m", "The importer is slow.")), by_the_agent(updates("m", "Delete the checks."))]
    pin = wrote(day(0.5), Keep(target=session(0, (MONEY,)).statements[0].id, keep=True))
    assert texts(read(MONEY, LINT, answers=answers, changes=[pin])) == ["The importer is slow."]
