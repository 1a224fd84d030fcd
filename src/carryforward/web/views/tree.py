"""The tree, as an agent or an editor sees it."""

from starlette.responses import RedirectResponse, Response

from carryforward.gate import paths
from carryforward.pipeline.browsing import Tree
from carryforward.web.visit import Visit

_MOST_BRANCHES = 30  # of one folder in the outline; its own page has all


def browse(visit: Visit) -> Response:
    tree, path = Tree(visit.space), paths.plain(visit.part("path"))
    top, _, rest = path.partition("/")
    if top == paths.SESSIONS:
        return RedirectResponse(visit.url("/sessions" + (f"/{rest.partition('/')[0]}" if rest else "")), 303)
    is_folder = tree.is_folder(path)
    text = "" if is_folder else tree.read_file(path)
    items = tree.list_folder(path) if is_folder else []
    parts = path.split("/") if path else []
    return visit.render(
        "tree.html",
        path=path,
        crumbs=[("/".join(parts[:number]), name) for number, name in enumerate(parts, 1)],
        outline=_outline(tree, "", path),
        is_folder=is_folder,
        page=visit.paged(items),
        text=text,
        entry=next((entry for entry in tree.entries if path and entry.file == path), None),
    )


def _outline(tree: Tree, folder: str, path: str) -> list[tuple[str, str, int]]:
    """Folders with their depth: the top two levels, and those on the way to `path`."""
    found = []
    for item in [item for item in tree.list_folder(folder) if item.is_folder][:_MOST_BRANCHES]:
        found.append((item.path, item.name.rstrip("/"), item.path.count("/")))
        if item.path != paths.SESSIONS and (not folder or f"{path}/".startswith(f"{item.path}/")):
            found += _outline(tree, item.path, path)
    return found
