"""Sentence embeddings, with the `semantic` extra. Importing this module needs that extra."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from carryforward.errors import CarryError
from carryforward.recall.index import ranking
from carryforward.recall.index.reader import IndexReader
from carryforward.text import fingerprint

Vectors = NDArray[np.float32]
# Where a model keeps its weights, smallest first.
_MODEL_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_LONGEST_INPUT = 128  # tokens
_BATCH = 16
_MOST_AT_ONCE = 3000  # texts embedded by one read, so that a large history does not hold up the first search
_NEAREST = 100


class Embedder:
    def __init__(self, model: str) -> None:
        self.name = model
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # idle threads must not burn a core
        try:
            loaded = Tokenizer.from_file(str(_fetch(model, [_TOKENIZER])))
            self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded  # from tokenizers 1.0 on
            self._session = onnxruntime.InferenceSession(
                _fetch(model, _MODEL_FILES), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # these libraries raise bare Exception, or classes of their own with no other base
            raise CarryError(f"The embedding model {model} cannot be loaded: {error}") from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors, each the mean over its text's tokens."""
        encoded = [self._ids(text) for text in texts]
        order = sorted(range(len(texts)), key=lambda number: len(encoded[number]))  # so that batches need no padding
        batches = [order[start : start + _BATCH] for start in range(0, len(order), _BATCH)]
        pooled = np.concatenate([self._pooled([encoded[number] for number in batch]) for batch in batches])
        unit: Vectors = pooled / np.maximum(np.linalg.norm(pooled, axis=1, keepdims=True), 1e-9)
        return unit[np.argsort(order)].astype(np.float32)

    def _ids(self, text: str) -> list[int]:
        encoding = self._tokenizer.encode(text[: _LONGEST_INPUT * 8].encode("utf-8", "replace").decode())
        ids = [token for token, real in zip(encoding.ids, encoding.attention_mask, strict=True) if real]
        return ids if len(ids) <= _LONGEST_INPUT else [*ids[: _LONGEST_INPUT - 1], ids[-1]]

    def _pooled(self, batch: list[list[int]]) -> Vectors:
        ids, mask = np.zeros((2, len(batch), max(map(len, batch))), dtype=np.int64)
        for row, tokens in enumerate(batch):
            ids[row, : len(tokens)], mask[row, : len(tokens)] = tokens, 1
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {slot.name: given[slot.name] for slot in self._session.get_inputs()})[0]
        summed: Vectors = (states * mask[:, :, None]).sum(axis=1)
        return summed


@cache
def embedder(model: str) -> Embedder:
    return Embedder(model)


def nearest(index: IndexReader, lookup: ranking.Lookup, model: Embedder, text: str) -> tuple[dict[int, float], int]:
    """The likeness of the closest passages and entries, by place; and how many are still waiting to be embedded."""
    path = index.folder / f"vectors-{fingerprint(model.name)}.npz"
    saved = _load(path)
    if not saved or saved["seq"] != index.state.seq or saved["waiting"]:
        saved = _update(saved, ranking.every_text(index, lookup), model) | {"seq": np.array(index.state.seq)}
        partial = path.with_suffix(f".{id(saved)}.npz")
        np.savez(partial, allow_pickle=False, **saved)
        partial.replace(path)
    if not len(saved["keys"]):
        return {}, 0
    likeness = saved["vectors"] @ model.embed([text])[0]
    best = np.argsort(-likeness, kind="stable")[:_NEAREST]
    return {int(saved["keys"][row]): float(likeness[row]) for row in best}, int(saved["waiting"])


def _load(path: Path) -> dict[str, NDArray[np.generic]]:
    try:
        with np.load(path) as arrays:
            return {name: arrays[name] for name in ("keys", "prints", "vectors", "seq", "waiting")}
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        return {}


def _update(
    saved: dict[str, NDArray[np.generic]], texts: dict[int, str], model: Embedder
) -> dict[str, NDArray[np.generic]]:
    known = dict(zip(saved["prints"].tolist(), saved["vectors"], strict=True)) if saved else {}
    prints = {key: fingerprint(text, length=16) for key, text in texts.items()}
    missing = [key for key in texts if prints[key] not in known]
    if now := missing[:_MOST_AT_ONCE]:
        known |= zip((prints[key] for key in now), model.embed([texts[key] for key in now]), strict=True)
    keys = [key for key in texts if prints[key] in known]
    return {
        "keys": np.array(keys),
        "prints": np.array([prints[key] for key in keys]),
        "vectors": np.array([known[prints[key]] for key in keys]),
        "waiting": np.array(len(texts) - len(keys)),
    }


def _fetch(model: str, names: Sequence[str]) -> Path:
    """From a folder, from Hugging Face's local cache, or else, once, from its hub."""
    folder = Path(model).expanduser()
    if folder.is_dir() or folder.is_absolute():
        if found := next((folder / name for name in names if (folder / name).is_file()), None):
            return found
        raise FileNotFoundError(f"it has no {' or '.join(names)}")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    for name in names:
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return Path(cached)
    for name in names[:-1]:
        try:
            return Path(hf_hub_download(model, name))
        except RemoteEntryNotFoundError:
            continue
    return Path(hf_hub_download(model, names[-1]))
