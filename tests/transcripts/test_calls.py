import pytest

from carryforward.records.session import Edit
from carryforward.transcripts.calls import make_call
from tests.transcripts.logs import BRIEF

PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n keep\n-one\n+two\n*** Add File: b.py\n+new\n*** End Patch"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("Edit", {"file_path": "a.py", "old_string": "one", "new_string": "two"}),
        ("edit", '{"filePath": "a.py", "oldString": "one", "newString": "two"}'),
        ("MultiEdit", {"file_path": "a.py", "edits": [{"old_string": "one", "new_string": "two"}]}),
    ],
)
def test_an_edit_in_any_dialect(name, arguments):
    call = make_call(name, arguments)
    assert (call.changed, call.edits, call.read) == (("a.py",), (Edit("a.py", "one", "two"),), ())


@pytest.mark.parametrize(
    ("name", "arguments"), [("apply_patch", PATCH), ("shell", {"command": ["apply_patch", PATCH]})]
)
def test_a_patch_names_its_files_and_edits(name, arguments):
    call = make_call(name, arguments)
    assert (call.changed, call.edits) == (("a.py", "b.py"), (Edit("a.py", "one", "two"), Edit("b.py", "", "new")))


def test_reading_changes_nothing():
    call = make_call("read_file", {"absolute_path": "/a.py"})
    assert (call.read, call.changed) == (("/a.py",), ())


def test_a_shell_command_is_unwrapped():
    assert make_call("shell", {"command": ["bash", "-lc", "make test"]}).command == "make test"


def test_long_output_keeps_its_ends_and_none_of_our_brief():
    output = make_call("Bash", {}, f"{BRIEF}start{'.' * 100_000}end").output
    assert output.startswith("start") and output.endswith("end") and len(output) < 1300
