"""A dossier as Markdown and for the terminal, which differ only in their markup."""

from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, groupby
from typing import NamedTuple

from shluk.formats.maker import MARKDOWN_MAKER
from shluk.formats.write.serialise import markdown_link, markdown_text
from shluk.progress import counted
from shluk.stories.dossier.records import Development, Dossier, Portion, Step
from shluk.stories.records import Line
from shluk.stories.write import dossier_wording as wording
from shluk.stories.write.pages import translating
from shluk.stories.write.wording import joined, translation_text
from shluk.text.clean import one_line
from shluk.text.languages import language_name

# Other languages' headlines fill a page up to so many in all, or add this few to a longer one.
MOST_HEADLINES, LEAST_VERSIONS = 25, 4


class _Markup(NamedTuple):
    text: Callable[[str], str]
    heading: Callable[[str], str]
    # From a headline, its address, what is said of it, and its translation.
    link: Callable[[str, str, str, str], str]
    table: Callable[[Sequence[Sequence[str]]], Iterator[str]]


@translating
def dossier_markdown(dossier: Dossier) -> Iterator[str]:
    yield f"# {markdown_text(dossier.title)}\n"
    yield from (f"{line}\n" for line in _body(dossier, _MARKDOWN))
    yield MARKDOWN_MAKER


@translating
def dossier_lines(dossier: Dossier) -> Iterator[str]:
    yield dossier.title
    yield from (line for block in _body(dossier, _PLAIN) for line in block.split("\n"))


def _body(dossier: Dossier, markup: _Markup) -> Iterator[str]:
    if title := translation_text(dossier.translations, dossier.title, dossier.subject.lang):
        yield markup.text(title)
    facts = joined([counted(len(dossier.articles), "article"), *wording.dossier_facts(dossier)])
    origin = f"It grew out of “{dossier.subject.origin.title}”." if dossier.subject.origin else ""
    yield from ("", markup.text(joined([f"{facts}.", origin, wording.dossier_scope(dossier)], " ")))
    for heading, part in (
        ("What happened", _developments),
        (f"Coverage by {dossier.unit}", _coverage),
        ("The languages side by side", _languages),
        ("Who", _who),
    ):
        if lines := list(part(dossier, markup)):
            yield from ("", markup.heading(heading), "", *dropwhile("".__eq__, lines))


def _cited(line: Line, dossier: Dossier, markup: _Markup, *facts: str) -> str:
    article, credit = (
        line.member.article,
        joined([wording.when_text(line, dossier), line.member.publisher, *facts], ", "),
    )
    translation = translation_text(dossier.translations, article.headline, line.lang)
    return markup.link(article.headline, article.url, markup.text(credit), markup.text(translation))


def _developments(dossier: Dossier, markup: _Markup) -> Iterator[str]:
    for one in dossier.developments:
        facts = wording.foreign_text(one.line, dossier), counted(len(one.reports), "report")
        yield f"{one.number}. {_cited(one.line, dossier, markup, *facts)}"


def _coverage(dossier: Dossier, markup: _Markup) -> Iterator[str]:
    def cell(portion: Portion) -> str:
        share = f" ({wording.share_text(portion)})" if portion.texts and has_shares else ""
        return f"{len(portion.texts)}{share}"

    if not dossier.steps:
        return
    # In a library of nothing else, every share would be 100%.
    has_shares = any(portion.texts and portion.share != 1 for portion in dossier.languages.values())
    shares = ", and their share of the library's articles in that language and time" * has_shares
    yield from (f"Articles{shares}.", "")
    names = [markup.text(language_name(lang)) for lang in dossier.languages]
    rows = [
        [label, *map(cell, step.languages.values()), ", ".join(map(str, step.marks))]
        for label, step in _with_gaps_folded(dossier)
    ]
    totals = ["All", *map(cell, dossier.languages.values()), ""]
    yield from markup.table([[dossier.unit.capitalize(), *names, "Developments"], *rows, totals])


def _with_gaps_folded(dossier: Dossier) -> Iterator[tuple[str, Step]]:
    """The steps with their labels. Several empty ones in a row are one."""
    for has_articles, run in groupby(
        dossier.steps, lambda step: bool(wording.texts_by_language(step))
    ):
        steps = list(run)
        if has_articles or len(steps) == 1:
            yield from ((step.label, step) for step in steps)
        else:
            yield f"The next {counted(len(steps), dossier.unit)}", steps[0]


def _languages(dossier: Dossier, markup: _Markup) -> Iterator[str]:
    for lang in wording.compared_languages(dossier):
        words = ", ".join(f"{word} ({len(n)})" for word, n in dossier.words.get(lang, {}).items())
        skipped = ", ".join(f"no. {one.number}" for one in wording.skipped_by(dossier, lang))
        parts = [words and f"Typical words: {words}.", skipped and f"It skipped {skipped}."]
        if any(parts):
            yield f"- {markup.text(f'{language_name(lang)}. ' + joined(parts, ' '))}"
    for one in _with_room(dossier):
        yield from ("", f"Development {one.number} in other languages:", "")
        for lang in dossier.languages:
            if lang in one.versions and lang != one.line.lang:
                version = _cited(one.versions[lang], dossier, markup)
                yield f"- {markup.text(language_name(lang))}: {version}"


def _with_room(dossier: Dossier) -> list[Development]:
    """The main developments whose other headlines fit the page. A title may be a headline too."""
    titles = 1 + bool(dossier.subject.origin)
    room, fitting = max(MOST_HEADLINES - titles - len(dossier.developments), LEAST_VERSIONS), []
    for one in dossier.main_developments:
        if 0 < len(one.versions) - 1 <= room:
            room -= len(one.versions) - 1
            fitting.append(one)
    return sorted(fitting, key=lambda one: one.number)


def _who(dossier: Dossier, markup: _Markup) -> Iterator[str]:
    for name in dossier.names:
        others = wording.other_spellings(name)
        spelled = f"{name.name} ({others})" if others else name.name
        yield f"- {markup.text(spelled)}: {counted(len(name.texts), 'article')}"
    most = (f"{one.name} {len(one.texts)}" for one in wording.most_active(dossier))
    first = (f"{one.name} {len(one.firsts)}" for one in wording.most_often_first(dossier))
    for label, counts in (("Most articles", most), ("Most stories first", first)):
        if listed := ", ".join(counts):
            yield from ("", f"{label}: {markup.text(listed)}.")


def _markdown_table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]):
        yield f"| {' | '.join(row)} |".replace("<", "\\<")


def _plain_table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


_MARKDOWN = _Markup(
    markdown_text,
    "## {}".format,
    lambda headline, url, credit, translation: joined(
        [
            markdown_link(headline, url),
            credit and f"({credit})",
            translation and f"· *{translation}*",
        ],
        " ",
    ),
    _markdown_table,
)
_PLAIN = _Markup(
    one_line,
    str.upper,
    lambda headline, url, credit, translation: joined(
        [one_line(headline), translation, credit, one_line(url)], "\n   "
    ),
    _plain_table,
)
