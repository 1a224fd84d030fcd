from carryforward.hook import log
from carryforward.hook.conditions import Situation
from carryforward.hook.place import Place
from carryforward.hook.serving import Response
from carryforward.hook.table import LINE, Table, dumps


def test_retractions_that_do_not_fit_come_with_the_next_prompt_even_for_merged_entries(home):
    names = ["first", "second", "third"]
    rows = {f"{LINE}old-{name}": name for name in names}
    rows |= {LINE + name: {"id": name, "text": f"- {name} {'x' * 3000}", "retired": True} for name in names}
    history = log.Log(str(home), "session")
    history.put({"read": log.BRIEF, "time": 0, "wording": {f"old-{name}": 0 for name in names}})
    said = []
    for _ in range(4):
        answer = Response(Table(dumps(rows).encode()), "claude", "session", history, Situation(Place(".")))
        answer.retractions()
        said.append([name for name in names if name in "".join(answer.parts)])
    assert said == [["first"], ["second"], ["third"], []]
