"""Other terms that stand for a term of the query, where stemming does not join them."""

from carryforward.recall.index import words
from carryforward.recall.index.text_index import TextIndex

# Irregular English verbs and plurals, one a group.
_IRREGULAR = """begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children kid, choose chose chosen, come came, draw drew drawn, drive drove driven, eat ate eaten,
    fall fell fallen, feel felt, find found, fly flew flown, forget forgot forgotten, freeze froze frozen,
    give gave given, grow grew grown, hear heard, hide hid hidden, hold held, index indices, keep kept,
    know knew known, lead led, leave left, lose lost, mean meant, meet met, pay paid, person people,
    rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, run ran, sell sold, send sent, show shown,
    sing sang sung, sleep slept, speak spoke spoken, spend spent, stick stuck, swim swam, take took taken,
    teach taught, tell told, throw threw thrown, understand understood, wear wore worn, win won,
    write wrote written"""
_GROUPS = {term: group for line in _IRREGULAR.split(",") for group in [words.analyzed(line)] for term in group}
_SHORTEST_ROOT = 5
_MOST_LONGER = 3


def variants(term: str, talk: TextIndex) -> list[str]:
    found = list(_GROUPS.get(term, ()))
    # "config" and "configur(ation)", "mentor" and "mentorship"; and a lone Han character starts indexed pairs.
    if (term.isalpha() and len(term) >= _SHORTEST_ROOT) or (len(term) == 1 and not term.isascii()):
        found += talk.starting_with(term, _MOST_LONGER + 1)
        found += [term[:end] for end in range(max(_SHORTEST_ROOT, len(term) - 4), len(term))]
    return [form for form in dict.fromkeys(found) if form != term and words.is_topical(form) and talk.frequency(form)]
