"""An item's label: what publishers themselves call its affair, such as "Turkey election"."""

from collections.abc import Sequence

from shluk.stories.describe.affair_names import name_in
from shluk.stories.describe.phrases import Headlines, clauses_of
from shluk.stories.records import Line

LATEST_HEADLINES = 300


def label_of(head: Line, of_affair: Sequence[Line], must_bear_out: bool = False) -> str:
    """The affair's name, unless the `head` says as much itself.

    If the `head` `must_bear_out` the label, it has one of its words.
    """
    latest = [line.member.article for line in of_affair if not line.member.copy_of]
    label = name_in(Headlines(latest[-LATEST_HEADLINES:]), head.lang)
    named, said = (_keys(text, head.lang) for text in (label, head.member.article.headline))
    is_needless = named <= said
    return "" if is_needless or (must_bear_out and named.isdisjoint(said)) else label


def _keys(text: str, lang: str) -> set[str]:
    return {key for clause in clauses_of(text, lang) for word in clause for key in word.keys}
