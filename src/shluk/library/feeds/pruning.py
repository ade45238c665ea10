"""Dropping articles, so that what stays is unchanged and nothing quotes what has gone."""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from datetime import datetime, timedelta
from typing import TypeVar

from shluk.library.alerts.wording import without_articles
from shluk.library.corrections.apply import apply_to_affairs, assignments_for, followed
from shluk.library.corrections.descriptions import without_headlines
from shluk.library.corrections.of_affairs import stories_concerned
from shluk.library.corrections.replay import Replay, affair_titles, corrected_affair
from shluk.library.grouping.engine import Engine
from shluk.library.grouping.lasting_ids import GROUPING
from shluk.library.grouping.regroup import advance_clock
from shluk.library.grouping.stories import describe_stories
from shluk.library.records import AffairCorrection, StoryCorrection
from shluk.library.store import affairs, alerts, articles, corrections, facts, near_misses, stories
from shluk.library.store.feeds import drop_invented_sources
from shluk.library.store.file import LibraryFile
from shluk.stories.records import Article

Made = TypeVar("Made", StoryCorrection, AffairCorrection)


def prune(file: LibraryFile, engine: Engine, before: datetime | None, dry_run: bool) -> int:
    """Drop older articles, note that a feed must not bring them back, and return their number."""
    with file.writing():
        times = articles.times_before(file, before) if before else {}
        if dry_run or not times:
            return len(times)
        limit = max(times.values()) + timedelta(seconds=1)
        facts.PRUNED_BEFORE.set(file, max(limit, facts.PRUNED_BEFORE.of(file) or limit))
        _note_who_had_reported(file, list(times))
        _drop_articles(file, engine, list(times))
    file.compact()
    return len(times)


def drop_invented(file: LibraryFile, engine: Engine) -> int:
    """Drop the invented articles in the caller's transaction, and return their number."""
    keys = list(articles.invented(file))
    drop_invented_sources(file)
    _drop_articles(file, engine, keys)
    return len(keys)


def _drop_articles(file: LibraryFile, engine: Engine, keys: Sequence[int]) -> None:
    gone = list(articles.with_keys(file, keys).values())
    losing = sorted(set(articles.stories_of(file, keys).values()))
    affairs.unify_computed(file, losing)
    of_stories = _spell_out_story_corrections(file, set(keys))
    of_affairs = _spell_out_affair_corrections(file, set(losing))
    pointing = near_misses.clusters_naming(file, keys)
    links = {kind: near_misses.of_clusters(file, kind, pointing) for kind in near_misses.KINDS}

    articles.delete(file, keys)
    for kind in near_misses.KINDS:
        near_misses.save(file, kind, links[kind])
    near_misses.drop_orphans(file)
    describe_stories(file, engine, losing)
    stories.forget_names_of_retired(file)
    apply_to_affairs(file, losing, {}, GROUPING)
    advance_clock(file)

    spent = _spent_story_corrections(file, of_stories) + _spent_affair_corrections(file, of_affairs)
    corrections.delete(file, spent)
    _forget_headlines(file, gone)


def _note_who_had_reported(file: LibraryFile, keys: Sequence[int]) -> None:
    """Otherwise a language would seem silent once its article was pruned."""
    story_of, names = articles.stories_of(file, keys), defaultdict[int, set[str]](set)
    for key, article in articles.with_keys(file, keys).items():
        names[story_of[key]] |= {article.lang, *article.groups}
    for number, nearby in near_misses.of_stories(file, stories.left_without(file, keys)).items():
        of_twins = {name for twin in nearby.twins for name in names.get(twin, ())}
        if number in names:
            near_misses.note_pruned(file, number, names[number], same_story=True)
        if of_twins:
            near_misses.note_pruned(file, number, of_twins, same_story=False)


def _spell_out_story_corrections(file: LibraryFile, gone: Set[int]) -> set[int]:
    """Make those that lose articles independent of them. Returns the ones that lose all they drew."""
    standing = corrections.of_stories(file)
    replay, emptied = Replay(assignments_for(file, standing), standing), set()
    computed = {key: assignment.computed for key, assignment in replay.assignments.items()}
    losing = {computed[key] for key in gone & computed.keys()}
    for made, resolved in zip(standing, replay.resolved, strict=True):
        clusters = {computed[key] for key in (*made.chosen, *made.anchors, *resolved.drawn)}
        if not losing.isdisjoint({*clusters, resolved.story, *resolved.others}):
            is_emptied = resolved.drawn | made.chosen <= gone
            if is_emptied and made.kind == "split_rest":
                # Only the rest is left to tell the parts by.
                resolved = replace(resolved, kind="split", drawn=replay.rests[made.number])
            corrections.rewrite(file, resolved)
            if resolved.drawn | made.chosen <= gone:
                emptied.add(made.number)
    return emptied


def _spell_out_affair_corrections(file: LibraryFile, losing: Set[int]) -> set[int]:
    """Store the stories that theirs lead to now. Returns those that concern a story that loses some."""
    concerned = set()
    for made in corrections.of_affairs(file):
        corrections.set_moved_stories(file, followed(file, made))
        if not losing.isdisjoint([*stories_concerned(file, [made]), *made.anchors]):
            concerned.add(made.number)
    return concerned


def _spent_story_corrections(file: LibraryFile, candidates: Set[int]) -> list[int]:
    standing = corrections.of_stories(file)
    assignments = assignments_for(file, standing)

    def outcome(made: Sequence[StoryCorrection]) -> object:
        replay = Replay(assignments, made)
        return replay.cluster_of, replay.titles

    return _without_effect(standing, candidates, outcome)


def _spent_affair_corrections(file: LibraryFile, candidates: Set[int]) -> list[int]:
    standing = [followed(file, made) for made in corrections.of_affairs(file)]
    anchors = [story for made in standing for story in made.anchors]
    computed = affairs.computed_for(file, [*stories_concerned(file, standing), *anchors])

    def outcome(made: Sequence[AffairCorrection]) -> object:
        titles = affair_titles(made)
        clusters = [corrected_affair(story, first, made) for story, first in computed.items()]
        return [(cluster, titles.get(cluster)) for cluster in clusters]

    emptied = candidates - {made.number for made in standing if made.stories}
    return _without_effect(standing, emptied, outcome)


def _without_effect(
    standing: Sequence[Made], candidates: Set[int], outcome: Callable[[Sequence[Made]], object]
) -> list[int]:
    """The numbers of the candidates that can go together without changing the outcome."""
    expected = outcome(standing)
    spent: list[int] = []
    for number in sorted(candidates, reverse=True):
        if outcome([made for made in standing if made.number not in (*spent, number)]) == expected:
            spent.append(number)
    return spent


def _forget_headlines(file: LibraryFile, gone: Sequence[Article]) -> None:
    headlines = {
        headline
        for article in gone
        for headline in (
            article.headline,
            article.plain_title,
            article.title,
            *article.earlier_titles,
        )
        if headline
    }
    for number, description in corrections.descriptions(file).items():
        corrections.reword(file, number, without_headlines(description, headlines))
    article_ids = {article.id for article in gone}
    for alert in alerts.newest(file, limit=-1):
        content = without_articles(alert.content, article_ids, headlines)
        if content != alert.content:
            alerts.replace_content(file, alert.number, content)
