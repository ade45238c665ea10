"""Texts to token ids, with only those pieces of the vocabulary that the texts hold.

A tokenizer with all 250,000 pieces takes longer to load than a small job takes to run, and 400 MB.
One with just the pieces that occur in some texts cuts those texts in the very same way.
"""

import json
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from shluk.arrays import Array

SPEC_FILE = "tokenizer_spec.json"
# A piece is looked for by a hash of so many of its first letters.
KEY_LETTERS = 8
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LAST_KEY = np.array([2**64 - 1], dtype=np.uint64)
_ARRAYS = ("keys", "by_key", "ends", "letters", "always", "unknown", "scores", "merges")


def save_vocabulary(tokenizer_file: Path, folder: Path) -> None:
    from tokenizers import Tokenizer

    spec = json.loads(tokenizer_file.read_bytes()) | {"truncation": None, "padding": None}
    whole = Tokenizer.from_str(json.dumps(spec)).compile()
    framed, bare = (
        whole.encode("a", add_special_tokens=is_framed).ids for is_framed in (True, False)
    )
    start = framed.index(bare[0])
    model = spec["model"]
    vocabulary = model.pop("vocab")
    if isinstance(vocabulary, list):
        pieces, scores = zip(*vocabulary, strict=True)
    else:
        by_id = {number: piece for piece, number in vocabulary.items()}
        pieces = tuple(by_id.get(number, "") for number in range(max(by_id) + 1))
        scores = ()
    written = [piece.removeprefix(model.get("continuing_subword_prefix") or "") for piece in pieces]
    alphabet = {piece for piece in written if len(piece) == 1}
    # Every tokenizer gets the pieces that cannot be found by their letters.
    is_spelled = model.get("type") != "WordLevel" and not model.get("end_of_word_suffix")
    always = [
        number
        for number, piece in enumerate(written)
        if not (is_spelled and alphabet.issuperset(piece)) or piece.startswith("<0x")
    ]
    unknown = [model["unk_id"]] if model.get("unk_id") is not None else []
    unknown += [vocabulary[model["unk_token"]]] if model.get("unk_token") else []
    # What an unknown letter costs derives from the lowest score.
    always += [*unknown, *([int(np.argmin(scores))] if scores else [])]
    keys = np.array([_key(piece) for piece in written], dtype=np.uint64)
    pairs = (
        merge.split(" ") if isinstance(merge, str) else merge for merge in model.get("merges", [])
    )
    merges = [[vocabulary[piece] for piece in (left, right, left + right)] for left, right in pairs]
    if "merges" in model:
        model["merges"] = []
    arrays: dict[str, Array] = {
        "keys": np.sort(keys),
        "by_key": np.argsort(keys).astype(np.int32),
        "ends": np.cumsum([0, *map(len, pieces)], dtype=np.int32),
        "letters": np.array([ord(piece) if len(piece) == 1 else 0 for piece in written], np.uint32),
        "always": np.unique(always).astype(np.int32),
        "unknown": np.array(unknown, dtype=np.int32),
        "scores": np.array(scores, dtype=np.float64),
        "merges": np.array(merges, dtype=np.int32).reshape(-1, 3).T.copy(),
    }
    for name, array in arrays.items():
        np.save(folder / f"piece_{name}.npy", array)
    (folder / "pieces.txt").write_bytes("".join(pieces).encode())
    # The special tokens are added here, and their names in a text are plain text.
    spec |= {"post_processor": None, "decoder": None}
    spec["added_tokens"] = [token for token in spec["added_tokens"] if not token["special"]]
    kept = {"spec": spec, "before": framed[:start], "after": framed[start + len(bare) :]}
    (folder / SPEC_FILE).write_text(json.dumps(kept))


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        kept = json.loads((folder / SPEC_FILE).read_bytes())
        self._spec, self._before, self._after = kept["spec"], kept["before"], kept["after"]
        self._arrays = {
            name: np.asarray(np.load(folder / f"piece_{name}.npy", mmap_mode="r"))
            for name in _ARRAYS
        }
        self._text = (folder / "pieces.txt").read_bytes().decode()
        # It knows single letters only, and so shows a text as the normaliser leaves it.
        alphabet = np.union1d(np.flatnonzero(self._arrays["letters"]), self._arrays["unknown"])
        self._speller = self._tokenizer_of(alphabet, with_added_tokens=False)

    def token_ids(self, texts: Sequence[str], most_tokens: int) -> list[list[int]]:
        tokenizer, ids = self._tokenizer_of(self._pieces_in(texts), with_added_tokens=True)
        room = most_tokens - len(self._before) - len(self._after)
        cut = (tokenizer.encode(text).ids[:room] for text in texts)
        return [[*self._before, *ids[span].tolist(), *self._after] for span in cut]

    def _pieces_in(self, texts: Sequence[str]) -> Array:
        """The ids of all that these texts could be cut into, once they are normalised."""
        arrays, (speller, ids) = self._arrays, self._speller
        spelled = ids[list(chain.from_iterable(speller.encode(text).ids for text in texts))]
        letters = arrays["letters"][spelled].astype(np.uint64)
        by_length = [letters]
        for offset in range(1, KEY_LETTERS):
            by_length.append(by_length[-1][:-1] * _MULTIPLIER + letters[offset:])
        found = np.sort(np.concatenate([*by_length, _LAST_KEY]))
        occurs = found[np.searchsorted(found, arrays["keys"])] == arrays["keys"]
        return np.union1d(arrays["by_key"][occurs], arrays["always"])

    def _tokenizer_of(self, ids: Array, with_added_tokens: bool) -> tuple[Any, Array]:
        """One that knows only these pieces, and for each of its own ids the true one."""
        from tokenizers import Tokenizer

        arrays, model = self._arrays, dict(self._spec["model"])
        bounds = zip(arrays["ends"][ids].tolist(), arrays["ends"][ids + 1].tolist(), strict=True)
        pieces = [self._text[start:end] for start, end in bounds]
        if len(arrays["scores"]):
            model["vocab"] = list(zip(pieces, arrays["scores"][ids].tolist(), strict=True))
            if model.get("unk_id") is not None:
                model["unk_id"] = int(np.searchsorted(ids, model["unk_id"]))
        else:
            model["vocab"] = {piece: number for number, piece in enumerate(pieces)}
        if "merges" in model:
            model["merges"] = [[pieces[a], pieces[b]] for a, b in self._merges_among(ids)]
        added = self._spec["added_tokens"] if with_added_tokens else []
        numbered = [token | {"id": number} for number, token in enumerate(added, len(ids))]
        spec = self._spec | {"model": model, "added_tokens": numbered}
        true_ids = np.array([*ids.tolist(), *(token["id"] for token in added)])
        return Tokenizer.from_str(json.dumps(spec)).compile(), true_ids

    def _merges_among(self, ids: Array) -> list[list[int]]:
        merges, positions = self._arrays["merges"], np.full(len(self._arrays["keys"]), -1, np.int32)
        positions[ids] = np.arange(len(ids))
        parts = positions[merges[:2, positions[merges[2]] >= 0]]
        return parts[:, (parts >= 0).all(axis=0)].T.tolist()


def _key(piece: str) -> int:
    key = 0
    for letter in piece[:KEY_LETTERS]:
        key = (key * int(_MULTIPLIER) + ord(letter)) % 2**64
    return key
