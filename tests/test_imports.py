from graphlib import TopologicalSorter

import grimp


def test_no_file_imports_itself_by_way_of_others():
    graph = grimp.build_graph("carryforward", cache_dir=None)
    # The package's own `__init__` names the public API for type checkers, and imports nothing when it runs.
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules - {"carryforward"}}
    assert "carryforward.entries.entry" in imports["carryforward.flow"]
    TopologicalSorter(imports).prepare()
