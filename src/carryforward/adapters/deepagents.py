"""A deepagents backend over a project's tree."""

from collections.abc import Callable

from carryforward import extras
from carryforward.edits.file_verbs import Verbs
from carryforward.edits.writing import Receipt
from carryforward.entries import paths
from carryforward.errors import CarryError, InvalidError
from carryforward.memory import Memory

try:
    from deepagents.backends import protocol, utils
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(extras.needed("deepagents", by="This adapter"), name=error.name) from error

__all__ = ["TreeBackend"]


class TreeBackend(protocol.BackendProtocol):
    """Writes pass the gate with an agent's authority. One that is only proposed is an error, as no file changed."""

    def __init__(self, memory: Memory) -> None:
        self._files = Verbs(memory._space, "deepagents")

    def ls(self, path: str) -> protocol.LsResult:
        try:
            items = self._files.tree().list_folder(path)
        except CarryError as error:
            return protocol.LsResult(error=str(error))
        found = [protocol.FileInfo(path=f"/{one.path}{'/' * one.is_folder}", is_dir=one.is_folder) for one in items]
        return protocol.LsResult(entries=found)

    def read(self, file_path: str, offset: int = 0, limit: int = 2000) -> protocol.ReadResult:
        try:
            return utils.slice_read_response(utils.create_file_data(self._files.read(file_path)), offset, limit)
        except CarryError as error:
            return protocol.ReadResult(error=str(error))

    def grep(
        self, pattern: str, path: str | None = None, glob: str | None = None, *, max_count: int | None = None
    ) -> protocol.GrepResult:
        try:
            tree = self._files.tree()
            files = {
                f"/{one.path}": utils.create_file_data(tree.read_file(one.path)) for one in tree.files_under(path or "")
            }
        except CarryError as error:
            return protocol.GrepResult(error=str(error))
        return utils.grep_matches_from_files(files, pattern, path, glob, max_count=max_count)

    def glob(self, pattern: str, path: str | None = None) -> protocol.GlobResult:
        try:
            top, fits = paths.plain(path or ""), utils.compile_grep_include_glob(pattern)
            found = [
                one.path for one in self._files.tree().files_under(top) if fits(one.path.removeprefix(top).lstrip("/"))
            ]
        except (CarryError, ValueError) as error:
            return protocol.GlobResult(error=str(error))
        return protocol.GlobResult(matches=[protocol.FileInfo(path=f"/{one}", is_dir=False) for one in found])

    def write(self, file_path: str, content: str) -> protocol.WriteResult:
        error = _failure(lambda: self._files.write(file_path, content), file_path)
        return protocol.WriteResult(error=error, path=None if error else file_path)

    def edit(self, file_path: str, old_string: str, new_string: str, replace_all: bool = False) -> protocol.EditResult:
        try:
            receipt, places = self._files.replace(file_path, old_string, new_string, every=replace_all)
        except CarryError as error:
            return protocol.EditResult(error=str(error))
        if receipt.outcome == "held":
            return protocol.EditResult(error=str(receipt))
        return protocol.EditResult(path=file_path, occurrences=places)

    def delete(self, file_path: str) -> protocol.DeleteResult:
        error = _failure(lambda: self._files.delete(file_path), file_path)
        return protocol.DeleteResult(error=error, path=None if error else file_path)

    def upload_files(self, files: list[tuple[str, bytes]]) -> list[protocol.FileUploadResponse]:
        return [protocol.FileUploadResponse(path, self._upload(path, data)) for path, data in files]

    def download_files(self, paths: list[str]) -> list[protocol.FileDownloadResponse]:
        tree, found = self._files.tree(), []
        for path in paths:
            try:
                found.append(protocol.FileDownloadResponse(path, tree.read_file(path).encode()))
            except InvalidError:
                found.append(protocol.FileDownloadResponse(path, error="invalid_path"))
            except CarryError:
                error = "is_directory" if tree.is_folder(path) else "file_not_found"
                found.append(protocol.FileDownloadResponse(path, error=error))
        return found

    def _upload(self, path: str, data: bytes) -> str | None:
        try:
            return "permission_denied" if self._files.write(path, data.decode()).outcome == "held" else None
        except InvalidError as error:
            return "invalid_path" if error.field == "path" else str(error)
        except (CarryError, UnicodeDecodeError) as error:
            return str(error)


def _failure(act: Callable[[], Receipt], path: str) -> str | None:
    try:
        receipt = act()
    except CarryError as error:
        return str(error)
    elsewhere = receipt.outcome == "unchanged" and receipt.path not in ("", paths.plain(path))
    return str(receipt) if receipt.outcome == "held" or elsewhere else None
