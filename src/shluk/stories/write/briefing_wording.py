"""What a briefing says besides its headlines, in the reader's language."""

import tomllib
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from shluk.paths import PACKAGED
from shluk.stories.briefing.records import BlindSpot, Briefing, BriefItem
from shluk.stories.records import Line
from shluk.stories.write.wording import joined
from shluk.text.languages import UNKNOWN_LANGUAGE, preferred
from shluk.text.zones import local, zone_text

_FILTERS = ("match", "lang", "source", "group", "section")


class Entry(NamedTuple):
    line: Line
    # What stands before its headline, and below it.
    label: str = ""
    note: str = ""


class Part(NamedTuple):
    """One of the short lists below the items."""

    heading: str
    entries: list[Entry]


@cache
def _phrases() -> dict[str, dict[str, Any]]:
    return tomllib.loads((PACKAGED / "briefing.toml").read_text(encoding="utf-8"))


class Wording:
    """In the first of the reader's languages that has phrases, or else in English."""

    def __init__(self, briefing: Briefing) -> None:
        from babel import Locale

        self._briefing = briefing
        self.lang = preferred(briefing.langs, _phrases()) or "en"
        self._phrases = _phrases()[self.lang]
        self._locale = Locale.parse(self._phrases["locale"])

    def say(self, phrase: str, value: str = "") -> str:
        return str(self._phrases[phrase].format(value))

    @property
    def is_empty(self) -> bool:
        return not (self._briefing.items or self.parts())

    def title(self) -> str:
        start, end = self._briefing.period.start, self._briefing.period.end
        if not (start and end):
            return f"{self.say('briefing')}, {self.say('undated')}"
        start, end = local(start), local(end)
        first = f"{self._day(start, 'yMMMd')} {start:%H:%M}"
        if zone_text(start) != zone_text(end):
            first += f" {zone_text(start)}"
        last = "" if start.date() == end.date() else f"{self._day(end, 'yMMMd')} "
        return f"{self.say('briefing')}, {first} – {last}{end:%H:%M} {zone_text(end)}"

    def scope(self) -> str:
        """All articles in both periods, which every item's counts must be read against."""
        briefing, volumes = self._briefing, self._briefing.volumes
        parts = [f"{self._counted(volumes.now, 'articles')}{self._against(volumes.before)}."]
        if chosen := [self._filter(name) for name in _FILTERS if briefing.filters.get(name)]:
            parts.append(self.say("filter", ", ".join(chosen)))
        for phrase, count, noun in (
            ("late", volumes.late, "articles"),
            ("without_date", volumes.undated, "articles"),
        ):
            if count:
                parts.append(self.say(phrase, self._counted(count, noun)))
        if briefing.unread_since:
            read = local(briefing.unread_since)
            parts.append(self.say("last_read", f"{self._day(read, 'yMMMd')} {read:%H:%M}"))
        return joined([*parts, self.failure(), self.say("nothing") * self.is_empty], " ")

    def failure(self) -> str:
        count = self._briefing.failed_sources
        return self.say("failed", self._counted(count, "sources")) if count else ""

    def counts(self, item: BriefItem) -> str:
        now, status = item.trend.now, item.trend.status
        mark = against = ""
        # With nothing at all to compare with, everything would be new or growing.
        if self._briefing.volumes.before:
            against = "" if status == "new" else self._against(item.trend.before.size)
            mark = self.say("mark", self.say(status))
        size = mark + self._size(now.size, now.publishers, against)
        return joined([self._invented(item.invented), size, self._by_language(item.languages)])

    def credit(self, line: Line) -> str:
        """Its publisher and time, and its language if that is none of the reader's."""
        article = line.member.article
        is_foreign = line.lang not in (*self._briefing.langs, UNKNOWN_LANGUAGE)
        mark = self.say("foreign", self._language(line.lang)) if is_foreign else ""
        time = self.say("undated")
        if article.date:
            shown = local(article.date, article.date_exact)
            end = local(self._briefing.period.end or article.date)
            day = self._day(shown, "MMMd" if shown.year == end.year else "yMMMd")
            time = f"{day} {shown:%H:%M}" if article.date_exact else self.say("about", day)
        return ", ".join(filter(None, [mark, line.member.publisher, time]))

    def translation_mark(self) -> str:
        return self.say("mark", self.say("translation"))

    def translation(self, line: Line) -> str:
        """With its mark, if the headline has one."""
        text = self._briefing.translations.of(line.member.article.headline, line.lang)
        return text and self.translation_mark() + text

    def left_out(self, count: int) -> str:
        return self.say("too_long", self._counted(count, "headlines"))

    def parts(self) -> list[Part]:
        return [part for part in self._parts() if part.entries]

    def _parts(self) -> Iterator[Part]:
        also = [
            Entry(
                item.links[0],
                self.say("mark", self.say(item.section)),
                self._invented(item.invented),
            )
            for item in self._briefing.also
        ]
        yield Part(self.say("also"), also)
        for watched in self._briefing.watched:
            count = self._counted(watched.count, "articles")
            hits = [
                Entry(line, note=self._invented(line.member.article.invented))
                for line in watched.links
            ]
            yield Part(f"{self.say('watched', watched.name)} ({count})", hits)
        spots = [Entry(spot.link, note=self._silence(spot)) for spot in self._briefing.blind_spots]
        yield Part(self.say("blind_spots"), spots)

    def _silence(self, spot: BlindSpot) -> str:
        story = spot.story
        silent = [*map(self._language, story.languages.surprising), *story.groups.surprising]
        return joined(
            [
                self._invented(spot.link.member.article.invented),
                self.say("silent", ", ".join(silent)),
                self._size(story.size, len(story.publishers)),
            ]
        )

    def _filter(self, name: str) -> str:
        value = self._briefing.filters[name]
        if name == "section":
            value = ", ".join(map(self.say, value.split(",")))
        return self.say(name, value)

    def _size(self, articles: int, publishers: int, against: str = "") -> str:
        size = self._counted(articles, "articles") + against
        return f"{size}, {self._counted(publishers, 'publishers')}" if publishers else size

    def _against(self, before: int) -> str:
        if not self._briefing.volumes.before:
            return ""
        return f" ({self.say('before', self._number(before))})"

    def _by_language(self, counts: Mapping[str, int]) -> str:
        return ", ".join(f"{self._language(lang)} {self._number(n)}" for lang, n in counts.items())

    def _invented(self, is_invented: bool) -> str:
        return self.say("invented") if is_invented else ""

    def _counted(self, count: int, noun: str) -> str:
        forms = self._phrases[noun]
        return f"{self._number(count)} {forms.get(self._locale.plural_form(count), forms['other'])}"

    def _number(self, count: int) -> str:
        return self._locale.decimal_formats[None].apply(count, self._locale)

    def _language(self, code: str) -> str:
        return str(self._locale.languages.get(code, code))

    def _day(self, time: datetime, skeleton: str) -> str:
        return str(self._locale.datetime_skeletons[skeleton].apply(time, self._locale))
