"""A scratch home for Codex, with the person's login and provider and nothing else of theirs.

No switch keeps Codex from sending the AGENTS.md of its home, and a list of switches would miss the next feature.
"""

import os
import shutil
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import tomlkit

from carryforward.decoding import decode
from carryforward.distill.providers.model import UnpaidError
from carryforward.errors import UnreadableError

_CARRIED = (
    *("model_provider", "model_providers", "openai_base_url", "chatgpt_base_url"),
    *("forced_login_method", "forced_chatgpt_workspace_id"),
)
_LOGIN = "auth.json"
# Codex holds these while it renews the login. Shared, they keep it and the person's own Codex from doing so at once.
_LOCKS = ("auth.lock", "auth.json.lock")
_FEATURES = (
    *("hooks", "plugins", "apps", "memories", "goals", "shell_tool", "shell_snapshot", "view_image"),
    *("image_generation", "sleep_tool", "multi_agent", "daemon_auto_start", "unbounded_connection_retries"),
)
# Codex's own extras, and what a machine-wide config.toml may add. In a file, a key that Codex lacks is no error.
_SEALED: dict[str, Any] = {
    "notify": [],
    "developer_instructions": "",
    "web_search": "disabled",
    "project_doc_max_bytes": 0,
    "include_environment_context": False,
    "include_permissions_instructions": False,
    "check_for_update_on_startup": False,
    "agents": {"enabled": False},
    "analytics": {"enabled": False},
    "skills": {"include_instructions": False, "bundled": {"enabled": False}},
    "tools": {"experimental_request_user_input": {"enabled": False}},
    "features": dict.fromkeys(_FEATURES, False),
}


def theirs() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex").absolute()


def provider_settings() -> dict[str, Any]:
    path = theirs() / "config.toml"
    try:
        settings = tomllib.loads(decode(path.read_bytes()))
        settings |= settings.get("profiles", {}).get(settings.get("profile"), {})
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, TypeError, AttributeError, UnreadableError) as error:
        # It may name another provider, so the default one is no safe guess.
        raise UnpaidError(f"Codex's {path} cannot be read: {error}") from None
    return {name: settings[name] for name in _CARRIED if name in settings}


def configure(home: Path, **settings: str) -> None:
    (home / "config.toml").write_text(tomlkit.dumps(settings | provider_settings() | _SEALED), encoding="utf-8")


@contextmanager
def scratch() -> Iterator[Path]:
    """The login is linked and never copied: a token that renews it works once, so a copy would log the person out."""
    login = theirs() / _LOGIN
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        configure(home)
        try:
            for name in _LOCKS if login.exists() else ():
                (theirs() / name).open("ab").close()
            for name in (_LOGIN, *_LOCKS, ".env"):  # which may hold a provider's key
                _link(theirs() / name, home / name)
        except OSError as error:
            raise UnpaidError(f"Codex's login cannot be shared with a scratch home: {error}") from None
        try:
            yield home
        finally:
            # Codex writes through the link. Should it ever replace it, the renewed login must not be lost.
            if login.exists() and (home / _LOGIN).exists() and not login.samefile(home / _LOGIN):
                shutil.copyfile(home / _LOGIN, login)


def _link(target: Path, link: Path) -> None:
    if target.exists():
        try:
            link.symlink_to(target)
        except OSError:  # Windows, outside developer mode
            link.hardlink_to(target)
