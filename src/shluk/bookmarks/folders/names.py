"""Giving each group its path, so that no two folders have one name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count

from shluk.bookmarks.folders.candidates import LEAST_MERIT, MOST_NAME_WORDS, Candidates, name_key
from shluk.bookmarks.folders.phrases import Phrase
from shluk.bookmarks.records import UNSORTED, FolderPath

# A phrase must be in this share of the links to narrow a name, as in "Sport: Tennis".
NARROWING_SHARE = 0.4
# A word does not narrow a name that already holds this many of its first letters.
REPEATED_LETTERS = 4
FALLBACK_NAME = "Links"
# Up to this many folders need no second level.
MOST_FLAT = 12


def flat_paths(groups: Sequence[Candidates], taken: Sequence[str]) -> list[FolderPath]:
    """`taken` are the names of the top folders that stay."""
    return [(name,) for name in _distinct(groups, taken)]


def tree_paths(groups: Sequence[Candidates], taken: Sequence[str]) -> list[FolderPath]:
    """A broad topic that is true of several groups becomes their parent. One of its name is that folder."""
    if len(groups) <= MOST_FLAT:
        return flat_paths(groups, taken)
    names, staying = _distinct(groups, taken), set(map(name_key, taken))
    parents = [_parent(group, name) for group, name in zip(groups, names, strict=True)]
    children = Counter(parent for parent in parents if parent and name_key(parent) not in staying)
    tops = {name_key(parent): parent for parent in children if children[parent] > 1}
    paths: list[FolderPath] = []
    for name, parent in zip(names, parents, strict=True):
        if name_key(name) in tops:
            paths.append((tops[name_key(name)],))
        else:
            paths.append((parent, name) if name_key(parent) in tops else (name,))
    return paths


def _parent(group: Candidates, chosen: str) -> str:
    """A packaged name's own broad topic, or else one that has been measured to cover the group."""
    broad = next((name.broad for name in group.names if name.text == chosen), "")
    return broad or next(iter(group.parents), "")


def _distinct(groups: Sequence[Candidates], taken: Sequence[str]) -> list[str]:
    """A name for each group, unlike the others' and those `taken`. The surest chooses first."""
    used = set(map(name_key, [*taken, *UNSORTED]))
    names, numbers = [""] * len(groups), dict[str, Iterator[int]]()
    for position in sorted(range(len(groups)), key=lambda position: -groups[position].merit):
        choices = _choices(groups[position])
        base = " ".join(choices[0].split()[: MOST_NAME_WORDS - 1]).rstrip(",")
        numbered = (f"{base} {number}" for number in numbers.setdefault(base, count(2)))
        names[position] = next(
            name for name in chain(choices, numbered) if name_key(name) not in used
        )
        used.add(name_key(names[position]))
    return names


def _choices(group: Candidates) -> list[str]:
    """A folder's names in the order in which it would take them."""
    best = group.names[0].text if group.names else FALLBACK_NAME
    true_names = (name.text for name in group.names if name.merit >= LEAST_MERIT)
    return [best, *true_names, *_narrowed(best, group.phrases)]


def _narrowed(name: str, phrases: Sequence[Phrase]) -> Iterator[str]:
    for phrase in phrases:
        words = phrase.text.split()
        is_short = len(name.split()) + len(words) <= MOST_NAME_WORDS
        repeats_name = any(word[:REPEATED_LETTERS].lower() in name.lower() for word in words)
        if phrase.share >= NARROWING_SHARE and is_short and not repeats_name:
            yield f"{name}: {phrase.text}"
