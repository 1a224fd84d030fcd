"""Globs, for triggers and guards."""


def matches(name: str, glob: str) -> bool:
    """`*` stands for anything, slashes included, and `**/` for any folders or none."""
    before, has_folders, after = glob.partition("**/")
    if has_folders:
        after = after.replace("**/", "*")
        return matches(name, before + after) or matches(name, f"{before}*/{after}")
    first, *middle = glob.split("*")
    if not middle:
        return name == first
    last = middle.pop()
    at = len(first) if name.startswith(first) else -1
    for piece in middle:
        found = name.find(piece, at) if at >= 0 else -1
        at = found + len(piece) if found >= 0 else -1
    return at >= 0 and name[at:].endswith(last)


def covers(glob: str, path: str) -> bool:
    """The file, or a folder above it. As in .gitignore, a glob with no slash inside it fits at any depth."""
    name = glob.removeprefix("./").rstrip("/")
    forms = [name] if "/" in name or glob.startswith("./") else [name, f"*/{name}"]
    return any(matches(f"{path}/", f"{form}/*") or matches(f"{path}/", form) for form in forms)
