"""EuroVoc descriptors and ready-made word vectors."""

import codecs
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from lxml import etree

from shluk.arrays import Array
from shluk.errors import InputError
from shluk.formats.read.cells import by_plain_names, cell_text
from shluk.formats.read.files import read_bytes, read_text
from shluk.formats.read.nested import Unreadable, json_values
from shluk.formats.read.xml import Element
from shluk.progress import log
from shluk.research.read.corpora import open_text
from shluk.stories.group.methods.eurovoc import Descriptor
from shluk.stories.group.methods.word2vec import WordVectors

_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_SKOS = "{http://www.w3.org/2004/02/skos/core#}"
_SKOS_XL = "{http://www.w3.org/2008/05/skos-xl#}"
_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CHARACTERS_TO_RECOGNISE = 20_000


def holds_descriptors(path: str | Path) -> bool:
    with open_text(path) as file:
        head = file.read(_CHARACTERS_TO_RECOGNISE)
    first_line = head.partition("\n")[0]
    is_skos = "skos" in head and head.lstrip().startswith("<")
    return is_skos or '"labels"' in first_line or '"profiles"' in first_line


def read_descriptors(path: str | Path) -> list[Descriptor]:
    """The descriptors of SKOS in RDF/XML, or of JSON Lines with `id` and `labels` or `profiles`."""
    data = read_bytes(path)
    is_xml = data.lstrip(codecs.BOM_UTF8 + b" \r\n").startswith(b"<")
    descriptors = _from_skos(path, data) if is_xml else _from_table(path, data)
    if not descriptors:
        raise InputError(f"{path}: it holds no descriptor.")
    return descriptors


def _from_table(path: str | Path, data: bytes) -> list[Descriptor]:
    descriptors = []
    values = json_values(str(path), read_text(str(path), data))
    if len(values) == 1:
        _, document = values[0]
        if isinstance(document, list):
            values = [(f"item {number}", value) for number, value in enumerate(document, 1)]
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
            descriptors.append(Descriptor(cell_text(row.get("id")), labels, profiles))
        except (AttributeError, TypeError, ValueError):
            log.warning(
                "%s, %s: skipped, its labels or profiles are not keyed by language.", path, place
            )
    return descriptors


def _from_skos(path: str | Path, data: bytes) -> list[Descriptor]:
    # One subject may be described in several places, and its labels may be SKOS-XL objects.
    labels: defaultdict[str, dict[str, str]] = defaultdict(dict)
    label_objects: defaultdict[str, list[str]] = defaultdict(list)
    concepts = set()
    tags = (f"{_RDF}Description", f"{_SKOS}Concept", f"{_SKOS_XL}Label")
    try:
        for _, node in etree.iterparse(
            io.BytesIO(data), tag=tags, resolve_entities=False, no_network=True
        ):
            subject = node.get(f"{_RDF}about", "")
            types = _resources(node, f"{_RDF}type")
            if node.tag == f"{_SKOS}Concept" or f"{_SKOS[1:-1]}Concept" in types:
                concepts.add(subject)
            for label in node.iterchildren(f"{_SKOS}prefLabel", f"{_SKOS_XL}literalForm"):
                labels[subject][label.get(_LANG, "")] = (label.text or "").strip()
            label_objects[subject] += _resources(node, f"{_SKOS_XL}prefLabel")
            node.clear()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path}: not well-formed XML ({error.msg}).") from error
    for subject in concepts:
        for target in label_objects[subject]:
            labels[subject] |= labels[target]
    return [
        Descriptor(subject.rpartition("/")[2], labels[subject])
        for subject in sorted(concepts)
        if labels[subject]
    ]


def _resources(node: Element, tag: str) -> list[str]:
    """What the children with this tag refer to."""
    return [child.get(f"{_RDF}resource") for child in node.iterchildren(tag)]


def read_word_vectors(path: str | Path, most: int, lowercase: bool) -> WordVectors:
    """The first `most` words of a file in word2vec's text format, which lists the commonest first."""
    vectors: dict[str, Array] = {}
    with open_text(path) as file:
        for word, vector in _word_vectors(path, file):
            vectors.setdefault(word.lower() if lowercase else word, vector)
            if len(vectors) >= most:
                break
    if not vectors:
        raise InputError(f"{path}: no word vectors in word2vec's text format.")
    return WordVectors(list(vectors), np.stack(list(vectors.values())))


def _word_vectors(path: str | Path, lines: Iterable[str]) -> Iterator[tuple[str, Array]]:
    """The words whose vectors are as wide as the first. Nothing if the first is unreadable."""
    width = None
    for number, line in enumerate(lines, 1):
        fields = line.split()
        is_header = number == 1 and len(fields) == 2  # the count and the width
        if not fields or is_header:
            continue
        word, *values = fields
        vector = _vector(values)
        if width is None:
            if vector is None:
                return
            width = len(vector)
        if vector is None or len(vector) != width:
            log.warning("%s, line %d: skipped, not a word and its vector.", path, number)
        else:
            yield word, vector


def _vector(values: list[str]) -> Array | None:
    if not values:
        return None
    try:
        return np.array(values, dtype=np.float32)
    except ValueError:
        return None
