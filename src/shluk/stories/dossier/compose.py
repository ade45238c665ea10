"""From the articles on a subject to its dossier."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from itertools import groupby

from shluk.buckets import by_key
from shluk.errors import UsageError
from shluk.stories.briefing.choice import best_to_read
from shluk.stories.describe.story import ranked_counts
from shluk.stories.dossier.chart import steps_of
from shluk.stories.dossier.developments import Event, Timeline
from shluk.stories.dossier.mentions import spellings_in
from shluk.stories.dossier.names import leading_names, name_groups
from shluk.stories.dossier.records import (
    Development,
    Dossier,
    Material,
    Portion,
    Publisher,
    Stretch,
    Tally,
)
from shluk.stories.dossier.words import typical_words
from shluk.stories.records import Line, Story
from shluk.text.languages import language_name
from shluk.text.names import name_key
from shluk.text.words import words
from shluk.text.zones import chosen_zone

# By default, a dossier has so many developments, and one more for so many articles, up to a limit.
DEVELOPMENTS, ARTICLES_FOR_ONE_MORE, MOST_BY_DEFAULT = 15, 100, 20
MOST_DEVELOPMENTS = 200


def check_top(top: int | None) -> None:
    if top is not None and not 1 <= top <= MOST_DEVELOPMENTS:
        raise UsageError(f"A dossier has from 1 to {MOST_DEVELOPMENTS} developments, not {top}.")


def compose(material: Material, langs: Sequence[str], top: int | None) -> Dossier:
    """The material has at least one article."""
    everything = material.pool.lines
    ids = {line.member.article.id for line in everything}
    pool = material.pool.only(
        [n for n, line in enumerate(everything) if line.member.copy_of not in ids]
    )
    lines = pool.lines
    top = top or min(DEVELOPMENTS + len(lines) // ARTICLES_FOR_ONE_MORE, MOST_BY_DEFAULT)
    by_language = by_key((line.lang, line) for line in lines)
    active = list(ranked_counts(line.lang for line in lines))
    developments = tuple(_developments(Timeline(pool, langs), top, material))
    unit, steps = steps_of(lines, active, material.output, developments)
    names = leading_names(
        name_groups(spellings_in([line.member.article for line in lines])), lines, langs
    )
    named = {name_key(words(spelling)[-1]) for name in names for spelling in name.spellings}
    languages = {}
    for lang in active:
        texts = Tally(f"language:{lang}", f"In {language_name(lang)}", tuple(by_language[lang]))
        undated = sum(not line.day for line in texts.lines)
        output = sum(step.languages[lang].output for step in steps)
        languages[lang] = Portion(texts, output and output + undated)
    return Dossier(
        subject=material.subject,
        articles=Tally("all", "All articles", tuple(everything)),
        developments=developments,
        stretches=tuple(_stretches(lines, developments, langs)),
        unit=unit,
        steps=steps,
        languages=languages,
        words={
            lang: typical_words(by_language[lang], lang, named, material.usage) for lang in active
        },
        names=tuple(names),
        publishers=tuple(_publishers(lines, material)),
        langs=tuple(langs),
        zone=chosen_zone(),
    )


def _developments(timeline: Timeline, top: int, material: Material) -> Iterator[Development]:
    events = timeline.events(top)
    stories = {
        story.id: story for story in material.stories([event.line.story for event in events])
    }
    for number, event in enumerate(events, 1):
        key = f"reports:{event.line.member.article.id}"
        reports = Tally.of_reports(key, event.line, event.reports)
        skipped = _skipping(event, stories, material)
        yield Development(number, event.line, reports, event.versions, skipped)


def _skipping(event: Event, stories: Mapping[str, Story], material: Material) -> tuple[str, ...]:
    """`stories` are those of all the developments."""
    coverage = stories[event.line.story].languages
    # What one language alone has may be its own telling of an event that the others have too.
    if len({line.lang for line in event.reports}) == 1:
        return tuple(lang for lang in coverage.surprising if lang not in event.touched_by)
    # A twin casts no doubt if it is another development, and the language published on this day.
    in_other_development = (
        lang
        for lang, twin in coverage.elsewhere.items()
        if twin in stories and event.line.day and material.output.get((event.line.day, lang))
    )
    silent = (*coverage.silent, *in_other_development)
    return tuple(lang for lang in silent if lang not in event.touched_by)


def _stretches(
    lines: Sequence[Line], developments: Sequence[Development], langs: Sequence[str]
) -> Iterator[Stretch]:
    of_day = by_key((development.line.day, development) for development in developments)
    shown = {development.line.member.article.id for development in developments}
    by_day = sorted(lines, key=lambda line: line.day or date.max)
    # Days without a development lie together. The undated come last, by themselves.
    for _, alike in groupby(
        by_day, lambda line: line.day if line.day in of_day else bool(line.day)
    ):
        own = list(alike)
        others = (line for line in own if line.member.article.id not in shown)
        rest = []
        for (day, story), told in by_key(((line.day, line.story), line) for line in others).items():
            best = best_to_read(told, langs)
            rest.append((best, Tally.of_reports(f"story:{story}:{day}", best, told)))
        rest.sort(key=lambda entry: entry[0].order)
        yield Stretch(own[0].day, own[-1].day, tuple(of_day.get(own[0].day, ())), tuple(rest))


def _publishers(lines: Sequence[Line], material: Material) -> Iterator[Publisher]:
    by_name = by_key((line.member.publisher, line) for line in lines if line.member.publisher)
    for name, own in sorted(by_name.items(), key=lambda item: (-len(item[1]), item[0])):
        firsts = (line for line in own if material.firsts.get(line.story) == line.member.article.id)
        yield Publisher(
            name,
            Tally(f"publisher:{name}", f"By {name}", tuple(own)),
            Tally(f"first:{name}", f"The stories that {name} had first", tuple(firsts)),
        )
