"""Which calls a guard's globs and patterns fit."""

from pathlib import Path

import pytest

from carryforward.entries.guarding import checked
from carryforward.errors import InvalidError
from carryforward.hook import guards
from carryforward.hook.actions import Action
from carryforward.hook.place import Place


def stops(action, edits=(), runs=(), branch="main"):
    Path(".git").mkdir(exist_ok=True)
    Path(".git/HEAD").write_text(f"ref: refs/heads/{branch}\n", encoding="utf-8")
    guard = checked(edits, runs)
    row = {"id": "a", "text": "", "edits": guard.edits, "runs": guard.runs}
    action = Action("Bash", {"command": action}) if isinstance(action, str) else action
    return bool([*guards.broken([row], action, Place(str(Path.cwd())))])


RUNS = {
    "npm": (
        [
            "npm install", "cd web && npm i", "make || (cd a; npm ci)", "echo $(npm root)", 'echo "at `npm root`"',
            "CI=1 sudo -u bob /usr/bin/npm i", "timeout 30s npm test | tail", "bash -lc 'cd a && npm i'", "'npm' i",
            "for d in a b; do npm i; done", "if true\nthen npm i\nfi", "ls | xargs -n 1 npm view", "eval 'npm i'",
            "bash <<EOF\nnpm i\nEOF", "find . -name a -exec npm i ;", "cat <<EOF\n$(npm root)\nEOF", "npm i 'open",
        ],
        [
            "pnpm install", "echo 'npm install'", 'git commit -m "drop npm; npm i is banned"', "grep npm README.md",
            "cat <<'EOF' > notes\nnpm install\nEOF", "ls # && npm i", "which npm", "command -v npm", "echo '$(npm i)'",
            "git commit -m \"$(cat <<'EOF'\nnpm i && npm test\nEOF\n)\"", "npm-check", "npm=1 ls",
        ],
    ),
    "git push main": (
        [
            "git push origin main", "git push", "git push -u origin HEAD", "git -C . push origin fix:main",
            "git add . && git commit -m x && git push origin +refs/heads/main", "git -C . push",
            "git push -u origin $(git branch --show-current)", 'cd "$(git rev-parse --show-toplevel)" && git push',
            "git checkout . && git push",
        ],
        [
            "git push origin fix", "git push origin main:fix", "git push origin maintenance", "git pull origin main",
            "git checkout -b fix && git push", "git stash push main", "cd /elsewhere && git push", "git push --tags",
            "cd /elsewhere && git push origin main", "gh pr checkout 12 && git push", "git push --dry-run",
        ],
    ),
    "git push --force": (["git push -f", "git push o a --force", "git push o +a"], ["git push --force-with-lease"]),
    "git push origin main": (["B=main; git push origin $B", 'P="git push"; $P origin main'], ["B=a; git push o $B"]),
    "rm -rf": (["rm -fr a", "rm -r -f a"], ["rm -r a", "rm -f a"]),
    "pip install": (["python3 -m pip install a", "uv run pip install a"], ["pip list", "uv pip install a"]),
    "git push -f": (["git push -fu origin a"], ["git push -u origin a"]),
    "npm install:*, yarn": (["npm i a", "npm install", "yarn"], ["npm test"]),
    "push to main": (["git push origin main"], ["git push origin a"]),
    "git push origin/main": (["git push"], ["git push origin a"]),
    "npm *": (["npm i", "npm"], ["pnpm i"]),
    "pip install a": (["pip3 install a", "pip3.12 install a"], ["pipx install a", "pip install a --help"]),
    "git push*main": (["git push origin main"], ["git push origin a"]),
    "--no-verify": (["git commit -m a --no-verify"], ["git commit -m 'no --no-verify'"]),
}  # fmt: skip
EDITS = {
    "gen/": (
        ["echo a > gen/x", "sed -i s/a/b/ gen/x", "rm -r gen", "cp a web/gen/x", "cd gen && touch x", "a | tee gen/x"],
        ["cat gen/x > out", "sed -n 1p gen/x", "cp gen/x a", "(cd gen); touch x", "echo 'a > gen/x'", "rm /gen/x"],
    ),
    "/gen/**": (["touch gen/a/b"], ["touch web/gen/a", "touch generator.py"]),
    "**/gen/**,dist": (
        [
            "rm a/gen/b",
            "find gen -delete",
            "find dist -exec sed -i s/a/b/ {} +",
            "cp -t gen a",
            "sed -i '' s/a/b/ gen/x",
        ],
        ["rm codegen/a", "sed -i '' s/gen/a/ x", "sed -i -e p -e s/gen/a/ x", "git rm --cached gen", "find gen"],
    ),
    "gen": (
        [
            "grep -rl old gen | xargs sed -i s/old/new/", "find gen -name '*.py' -print0 | xargs -0 rm -f",
            "git ls-files gen | xargs rm", "git grep -l old gen | xargs sed -i s/old/new/",
            "ls gen/* | xargs -I{} rm {}",
            'for f in src/a gen/*.py; do sed -i s/a/b/ "$f"; done', 'D=gen; echo a > "${D}/x"', "export F=gen/x; rm $F",
        ],
        [
            "grep -rl gen src | xargs sed -i s/gen/new/", "find gen | xargs wc -l > out", "ls gen; xargs rm < list",
            'for f in gen/*; do cp "$f" /tmp; done', "D=gen; D=src; rm $D/x", "D=gen; rm '$D/x'", "D=gen; rm $DIR/x",
            "ls gen | xargs -I{} cp {} /tmp/out", "ls gen | xargs cp -t /tmp/out", "ls gen | xargs -I % cp % /tmp/out",
            "find gen | xargs -I{} cp {} /tmp/{}", "grep -rl -A 2 gen src | xargs rm",
            "grep -rl x --exclude-dir gen . | xargs rm",
        ],
    ),
    "*.lock": (["rm web/yarn.lock"], ["rm lock.py"]),
}  # fmt: skip


@pytest.mark.parametrize("pattern", RUNS)
def test_a_pattern_fits_what_runs_and_not_what_is_mentioned(pattern):
    fitting, others = RUNS[pattern]
    assert [line for line in [*fitting, *others] if stops(line, runs=[pattern])] == fitting


@pytest.mark.parametrize("glob", EDITS)
def test_a_glob_fits_what_a_command_writes_and_not_what_it_reads(glob):
    fitting, others = EDITS[glob]
    assert [line for line in [*fitting, *others] if stops(line, edits=[glob])] == fitting


def test_a_bare_push_goes_to_the_branch_that_is_checked_out():
    assert not stops("git push", runs=["git push main"], branch="fix")
    assert stops("git switch main && git push", runs=["git push main"], branch="fix")


def test_edits_are_stopped_in_each_tools_terms_and_reads_are_not():
    Path("gen").mkdir()
    Path("link").symlink_to("gen")
    patch = "*** Begin Patch\n*** Update File: a.py\n*** Add File: gen/b.py\n+x\n*** End Patch"
    assert stops(Action("Edit", {"file_path": str(Path("gen/a.py").absolute())}), ["gen"])
    assert stops(Action("write_file", {"file_path": "src/../link/a.py"}), ["gen"])
    assert stops(Action("apply_patch", {"command": patch}), ["gen"])
    assert not stops(Action("Read", {"file_path": "gen/a.py"}), ["gen"])


@pytest.mark.parametrize("pattern", ["", "*", r"^npm\b", "git push.*main", "npm|yarn", "a && b", "echo 'a"])
def test_a_pattern_that_could_never_fit_is_refused(pattern):
    with pytest.raises(InvalidError, match="no regular expression"):
        checked([], [pattern])


@pytest.mark.parametrize("glob", ["", "../a", "~/a", "{a,b}/", "*.[ch]", "!gen/x", "gen/ dist/"])
def test_a_glob_that_could_never_fit_is_refused(glob):
    with pytest.raises(InvalidError, match="edits"):
        checked([glob], [])


def test_a_guard_goes_by_the_worktree_that_a_call_reaches(tmp_path):
    other = tmp_path / "worktree"
    Path(".git/worktrees/w").mkdir(parents=True)
    Path(".git/worktrees/w/HEAD").write_text("ref: refs/heads/main", encoding="utf-8")
    Path(".git/worktrees/w/commondir").write_text("../..", encoding="utf-8")
    other.mkdir()
    (other / ".git").write_text(f"gitdir: {Path('.git/worktrees/w').absolute()}", encoding="utf-8")
    assert stops(Action("Edit", {"file_path": f"{other}/src/gen/a"}), ["src/gen"])
    assert stops(f"cd {other} && git push", runs=["git push main"], branch="fix")
    assert stops("cd gen && apply_patch <<EOF\n*** Begin Patch\n*** Update File: a\n*** End Patch\nEOF", ["gen"])
