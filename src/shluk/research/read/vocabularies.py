"""EuroVoc descriptors and ready-made word vectors."""

import io
from collections import defaultdict
from pathlib import Path

import numpy as np
from lxml import etree

from shluk.arrays import Array
from shluk.errors import InputError
from shluk.formats.cells import by_plain_names, cell_text
from shluk.formats.files import read_bytes, read_text
from shluk.formats.nested import Unreadable, json_values
from shluk.progress import log
from shluk.research.read.corpora import open_text
from shluk.stories.group.methods.eurovoc import Descriptor

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_SKOS = "{http://www.w3.org/2004/02/skos/core#}"
_SKOS_XL = "{http://www.w3.org/2008/05/skos-xl#}"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def holds_descriptors(path: str | Path) -> bool:
    try:
        with open_text(path) as file:
            head = file.read(20_000)
    except (OSError, EOFError):
        return False  # the corpus reader will name the cause
    first_line = head.partition("\n")[0]
    return (
        ("skos" in head and head.lstrip().startswith("<"))
        or '"labels"' in first_line
        or '"profiles"' in first_line
    )


def read_descriptors(path: str | Path) -> list[Descriptor]:
    """From SKOS in RDF/XML, or from JSON Lines with `id` and `labels` or `profiles`."""
    data = read_bytes(path)
    found = (
        _from_skos(path, data)
        if data.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<")
        else _from_table(path, data)
    )
    if not found:
        raise InputError(f"{path}: it holds no descriptor.")
    return found


def _from_table(path: str | Path, data: bytes) -> list[Descriptor]:
    found = []
    values = json_values(str(path), read_text(str(path), data))
    if len(values) == 1 and isinstance(listed := values[0][1], list):
        values = [(f"item {number}", value) for number, value in enumerate(listed, 1)]
    for place, value in values:
        if value is Unreadable:
            continue
        try:
            row = by_plain_names(value)
            labels = {lang: str(label) for lang, label in (row.get("labels") or {}).items()}
            profiles = {
                lang: {word: float(weight) for word, weight in words.items()}
                for lang, words in (row.get("profiles") or {}).items()
            }
            found.append(Descriptor(cell_text(row.get("id")), labels, profiles))
        except (AttributeError, TypeError, ValueError):
            log.warning(
                "%s, %s: skipped, its labels or profiles are not keyed by language.", path, place
            )
    return found


def _from_skos(path: str | Path, data: bytes) -> list[Descriptor]:
    """One subject may be described in several places, and its labels may be SKOS-XL objects."""
    labels: defaultdict[str, dict[str, str]] = defaultdict(dict)
    pointers, concepts = defaultdict[str, list[str]](list), set()
    tags = (f"{_RDF}Description", f"{_SKOS}Concept", f"{_SKOS_XL}Label")
    try:
        for _, node in etree.iterparse(
            io.BytesIO(data), tag=tags, resolve_entities=False, no_network=True
        ):
            subject = node.get(f"{_RDF}about", "")
            types = {each.get(f"{_RDF}resource") for each in node.iterchildren(f"{_RDF}type")}
            if node.tag == f"{_SKOS}Concept" or f"{_SKOS[1:-1]}Concept" in types:
                concepts.add(subject)
            for label in node.iterchildren(f"{_SKOS}prefLabel", f"{_SKOS_XL}literalForm"):
                labels[subject][label.get(_LANG, "")] = (label.text or "").strip()
            pointers[subject] += [
                each.get(f"{_RDF}resource") for each in node.iterchildren(f"{_SKOS_XL}prefLabel")
            ]
            node.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}: not well-formed XML ({error.msg}).") from error
    for subject in concepts:
        for target in pointers[subject]:
            labels[subject] |= labels[target]
    return [Descriptor(s.rpartition("/")[2], labels[s]) for s in sorted(concepts) if labels[s]]


def read_word_vectors(path: str | Path, most: int, lowercase: bool) -> tuple[list[str], Array]:
    """The first `most` words of a file in word2vec's text format, which lists the commonest first."""
    table: dict[str, Array] = {}
    try:
        with open_text(path) as file:
            for number, line in enumerate(file, 1):
                word, *values = line.split() or [""]
                if not word or (number == 1 and len(values) == 1):  # the count and the width
                    continue
                try:
                    vector = np.array(values, dtype=np.float32)
                    if not values or vector.shape != next(iter(table.values()), vector).shape:
                        raise ValueError
                except ValueError:
                    if not table:
                        break
                    log.warning("%s, line %d: skipped, not a word and its vector.", path, number)
                    continue
                table.setdefault(word.lower() if lowercase else word, vector)
                if len(table) >= most:
                    break
    except (OSError, EOFError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error
    if not table:
        raise InputError(f"{path}: no word vectors in word2vec's text format.")
    return list(table), np.stack(list(table.values()))
