"""What a tool call is about to do, in the same terms whichever agent makes it."""

from __future__ import annotations

# Tool names, as `tool_key` gives them.
SHELL_TOOLS = frozenset(
    {"bash", "shell", "sh", "powershell", "terminal", "exec", "execcommand", "executecommand", "executebash"}
    | {"localshell", "shellcommand", "runcommand", "runshellcommand", "runterminalcmd", "runinterminal"}
    | {"runterminalcommand"}
)
READ_TOOLS = frozenset({"read", "readfile", "readmanyfiles", "view", "viewfile", "openfile", "notebookread"})
WRITE_TOOLS = frozenset(
    {"write", "writefile", "writetofile", "create", "createfile", "delete", "deletefile", "notebookedit"}
    | {"edit", "editfile", "multiedit", "replace", "strreplace", "searchreplace", "replaceinfile", "applydiff"}
    | {"replacestringinfile", "inserteditintofile", "strreplaceeditor", "strreplacebasededittool"}
    | {"editfiles", "multireplacestringinfile", "editnotebook", "editnotebookfile"}
)
FILE_TOOLS = READ_TOOLS | WRITE_TOOLS
PATCH_TOOLS = frozenset({"applypatch", "patch"})
# What the agents call each argument.
COMMAND = ("command", "cmd", "script", "input")
PATH = ("file_path", "filePath", "path", "absolute_path", "target_file", "notebook_path", "filename", "file")
PATCH = ("input", "patch", "patchText", *COMMAND)
PATCH_START = "*** Begin Patch"
_PATCH_HEADERS = ("*** Add File", "*** Update File", "*** Delete File", "*** Move to")


def tool_key(name: str) -> str:
    """One spelling for Read_File, readFile and functions.read_file."""
    return name.rpartition(".")[2].replace("_", "").replace("-", "").lower()


def patched_file(line: str) -> str:
    """The file that a line of a patch names, in the patch language of OpenAI's models. Most name none."""
    header, _, file = line.partition(": ")
    return file.strip() if header in _PATCH_HEADERS else ""


class Action:
    def __init__(self, tool: str, arguments: object) -> None:
        given = arguments if isinstance(arguments, dict) else {"input": arguments}
        key, paths = tool_key(tool), _paths(given)
        self.command = _command_line(given) if key in SHELL_TOOLS else ""
        self.folder = _first(given, ("workdir", "dir_path", "working_directory", "cwd"))  # where that runs
        self.reads: list[str] = []
        self.changes: list[str] = []
        # Copilot calls a patch an edit.
        if key in PATCH_TOOLS or PATCH_START in self.command or (key == "edit" and not paths):
            self.changes = [*filter(None, map(patched_file, (self.command or _first(given, PATCH)).splitlines()))]
        elif key in FILE_TOOLS:
            (self.reads if key in READ_TOOLS or given.get("command") == "view" else self.changes).extend(paths)


def _paths(given: dict[str, object]) -> list[str]:
    """Some of VS Code's tools change several files at once."""
    listed = given.get("files") or given.get("replacements")
    items = [given, *listed] if isinstance(listed, list) else [given]
    return [path for item in items if (path := _first(item if isinstance(item, dict) else {"path": item}, PATH))]


def _first(given: dict[str, object], names: tuple[str, ...]) -> str:
    return next((value for name in names if isinstance(value := given.get(name), str) and value), "")


def _command_line(given: dict[str, object]) -> str:
    if isinstance(words := given.get("command"), list):
        import shlex

        return shlex.join(map(str, words))
    return _first(given, COMMAND)
