"""The words that the hook puts around prebuilt lines."""

from __future__ import annotations

TAG = "recalled-memory"
CUE = "Recalled from earlier sessions in this project, because it may bear on this prompt; newer words win."
SUBAGENT = "Recalled from earlier sessions in this project: the person's standing constraints."
LATE = "Also recalled; this was settled too late for the session's opening."
CHANGED = "Since this session was given them, these recalled lines have changed."
FAILING = "Warning: recent sessions were not captured, so this may be out of date; run `carry doctor`."
# With the session's id after it, this marks a private session in its own log, where no file could be made to do so.
PRIVATE_SESSION = "This session is private, and is not to be remembered. Its id: "
NOT_QUEUED = "capture is failing: nothing can be written in carry's home. Is the disk full?"
FILES = "Recalled from earlier sessions in this project, because it bears on {files}; newer words win."
STOPPED = "a guard stopped this call. To lift it for this session, send the line: lift guard {id}"


def stop(rule: str, fitting: str) -> str:
    return (
        f"Not run: the person has put a guard on `{fitting}`.\n{rule}\n"
        "Keep to that, and do not reach the same end by another tool. If you cannot, ask them: only they can lift it."
    )


def fence(text: str) -> str:
    """Only for text that `recall.fence.defused` has been over."""
    return f"<{TAG}>\n{text}\n</{TAG}>"


def block(introduction: str, lines: list[str]) -> str:
    return "\n".join([introduction, *lines]) if lines else ""


def without(brief: str, dropped: set[str]) -> str:
    """The brief less these lines, and less any heading that is left with none."""
    sections = ([line for line in section.split("\n") if line not in dropped] for section in brief.split("\n\n"))
    return "\n\n".join("\n".join(lines) for lines in sections if lines and not lines[-1].startswith("## "))


def notice(verb: str, number: int) -> str:
    """The one line that the person sees."""
    return f"{verb} {number} {'entry' if number == 1 else 'entries'}" if number else ""
