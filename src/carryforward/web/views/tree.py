"""The tree, as an agent or an editor sees it."""

from collections import Counter
from collections.abc import Iterator

from starlette.responses import RedirectResponse, Response

from carryforward.entries import paths
from carryforward.tree.browsing import Tree
from carryforward.web.visit import Visit

_MOST_BRANCHES = 40  # of one folder in the outline; its own page has all
_OPEN_LEVELS = 3


def browse(visit: Visit) -> Response:
    tree, path = Tree(visit.space), paths.plain(visit.part("path"))
    top, _, rest = path.partition("/")
    if top == paths.SESSIONS:
        return RedirectResponse(visit.url("/sessions" + (f"/{rest.partition('/')[0]}" if rest else "")), 303)
    is_folder = tree.is_folder(path)
    filed = [entry for entry in tree.entries if entry.file]
    files = [*(entry.file for entry in filed), *tree.documents]
    parts = path.split("/") if path else []
    return visit.render(
        "tree.html",
        path=path,
        crumbs=[("/".join(parts[:number]), name) for number, name in enumerate(parts, 1)],
        outline=list(_outline(tree, "", path)),
        sizes=Counter(file[:at] for file in files for at, letter in enumerate(file) if letter == "/"),
        text=None if is_folder else tree.read_file(path),
        items=[item for item in tree.list_folder(path) if not item.entry] if is_folder else [],
        page=visit.paged([entry for entry in filed if not path or f"{entry.file}/".startswith(f"{path}/")]),
        carried=visit.carried(tree.entries),
    )


def _outline(tree: Tree, folder: str, path: str) -> Iterator[str]:
    """The folders of the top levels, and those on the way to `path`."""
    for item in [item for item in tree.list_folder(folder) if item.is_folder][:_MOST_BRANCHES]:
        yield item.path
        on_the_way = f"{path}/".startswith(f"{item.path}/")
        if item.path != paths.SESSIONS and (on_the_way or item.path.count("/") < _OPEN_LEVELS - 1):
            yield from _outline(tree, item.path, path)
