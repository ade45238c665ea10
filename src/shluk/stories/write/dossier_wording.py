"""What a dossier says besides its headlines, in every format."""

from datetime import date

from shluk.buckets import by_key
from shluk.progress import counted
from shluk.stories.briefing.choice import best_to_read
from shluk.stories.dossier.records import Development, Dossier, Name, Portion, Publisher, Step
from shluk.stories.records import Line
from shluk.stories.write.wording import INVENTED, filters_text, joined
from shluk.text.dates import day_text
from shluk.text.languages import UNKNOWN_LANGUAGE, language_name
from shluk.text.zones import local, zone_text

MAIN_DEVELOPMENTS = 6
LISTED_PUBLISHERS = 8
LISTED_SPELLINGS = 6


def dossier_scope(dossier: Dossier) -> str:
    """What its figures are of."""
    subject, parts = dossier.subject, []
    if subject.kind == "query":
        parts.append(
            f"These are the articles found by {'the words ' * subject.by_words}“{subject.key}”."
        )
    parts.append(filters_text(dossier.filters))
    distinct = sum(len(portion.texts) for portion in dossier.languages.values())
    if copies := len(dossier.articles) - distinct:
        parts.append(f"The other figures leave out {counted(copies, 'copy', 'copies')}.")
    if times := dossier.exact_times:
        parts.append(f"Days and times are in {zone_text(*times)}.")
    return joined(parts, " ")


def dossier_facts(dossier: Dossier) -> list[str]:
    """Those that follow the number of its articles."""
    days = [line.day for line in dossier.articles.lines if line.day]
    known = dossier.languages.keys() - {UNKNOWN_LANGUAGE}
    is_invented = any(line.member.article.invented for line in dossier.articles.lines)
    facts = (
        counted(len(dossier.publishers), "publisher") if dossier.publishers else "",
        counted(len(known), "language") if known else "",
        days_text(min(days), max(days)) if days else "undated",
        INVENTED if is_invented else "",
    )
    return list(filter(None, facts))


def days_text(first: date | None, last: date | None) -> str:
    if not (first and last):
        return "Undated"
    if first == last:
        return day_text(last)
    if first.year != last.year:
        return f"{day_text(first)} – {day_text(last)}"
    return f"{first.day}{f' {first:%b}' * (first.month != last.month)} – {day_text(last)}"


def when_text(line: Line, dossier: Dossier, with_day: bool = True) -> str:
    """A bare day has no time of day. The year is left out where the dossier has only one."""
    article = line.member.article
    if not article.date:
        return ""
    time = local(article.date, article.date_exact)
    day = f"{time.day} {time:%b}" if with_day else ""
    if with_day and dossier.steps and dossier.steps[0].first.year != dossier.steps[-1].last.year:
        day = day_text(time)
    return f"{day} {time:%H:%M}".strip() if article.date_exact else day


def foreign_text(line: Line, dossier: Dossier) -> str:
    is_foreign = line.lang not in (*dossier.langs, UNKNOWN_LANGUAGE)
    return f"in {language_name(line.lang)}" if is_foreign else ""


def share_text(portion: Portion) -> str:
    if portion.share is None:
        return "–"
    return "<1%" if 0 < portion.share < 0.01 else f"{portion.share:.0%}"


def highest_share(dossier: Dossier) -> float:
    return max(part.share or 0 for step in dossier.steps for part in step.languages.values())


def texts_by_language(step: Step) -> dict[str, int]:
    return {lang: len(portion.texts) for lang, portion in step.languages.items() if portion.texts}


def step_heading(step: Step, unit: str) -> str:
    return f"{step.first.day} {step.first:%b}" if unit in ("day", "week") else step.label


def compared_languages(dossier: Dossier) -> list[str]:
    """Its own, and those that have nothing here but are known to have skipped something."""
    skipping = (lang for development in dossier.developments for lang in development.skipped)
    return list(dict.fromkeys([*dossier.languages, *skipping]))


def compared_developments(dossier: Dossier) -> list[Development]:
    """The main ones in order of time, if there are languages to compare."""
    main = dossier.main_developments[:MAIN_DEVELOPMENTS] * (len(compared_languages(dossier)) > 1)
    return sorted(main, key=lambda development: development.number)


def skipped_by(dossier: Dossier, lang: str) -> list[Development]:
    return [development for development in dossier.developments if lang in development.skipped]


def story_leads(dossier: Dossier) -> list[tuple[Line, int]]:
    """Each story's best line, and its number of articles."""
    stories = by_key((line.story, line) for line in dossier.articles.lines).values()
    return [(best_to_read(lines, dossier.langs), len(lines)) for lines in stories]


def other_spellings(name: Name) -> str:
    others = [spelling for spelling in name.spellings if spelling not in name.name]
    return ", ".join(others[:LISTED_SPELLINGS]) + ", …" * (len(others) > LISTED_SPELLINGS)


def most_active(dossier: Dossier) -> list[Publisher]:
    return list(dossier.publishers[:LISTED_PUBLISHERS])


def most_often_first(dossier: Dossier) -> list[Publisher]:
    first = (publisher for publisher in dossier.publishers if publisher.firsts)
    return sorted(first, key=lambda publisher: -len(publisher.firsts))[:LISTED_PUBLISHERS]
