"""A publisher's or group's coverage as lines of text, and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from shluk.formats.write.serialise import csv_lines
from shluk.library.records import Outlet
from shluk.library.reports.publishers import (
    GROUP_PREFIX,
    LEAST_PEERS,
    Comparison,
    Profile,
    Skipped,
    StoryList,
)
from shluk.progress import counted
from shluk.stories.records import Story
from shluk.stories.write.files import story_json
from shluk.stories.write.wording import size_text, title_text
from shluk.text.languages import language_name

CAVEAT = (
    "Skipped means that its feeds were read and did not have it. A feed may hold only part of a site, "
    "and a press archive does not show what was skipped."
)
NOT_KNOWN = "not known"
_FIGURES = (
    *("story_count", "peers_story_count", "skipped_count", "unknown_count"),
    *("races", "firsts", "median_lag_minutes"),
)


_LIST_HEADINGS = {
    "covered": "{} covered",
    "skipped": "{} skipped",
    "unknown": "Not known whether {} skipped",
    "first": "{} was first",
    "behind": "{} was not first",
    "shared": "Both {} and {} had",
    "earlier": "{} was earlier than {}",
    "only": "{} had, and {} skipped",
}


class Figure(NamedTuple):
    text: str
    # The list of the stories that it counts, if there is one.
    kind: str = ""


def outlet_name(outlet: Outlet) -> str:
    return f"{outlet.name} (group)" if outlet.is_group else outlet.name


def typed_name(outlet: Outlet) -> str:
    return GROUP_PREFIX + outlet.name if outlet.is_group else outlet.name


def profile_figures(profile: Profile) -> dict[str, Figure]:
    languages = ", ".join(f"{lang} {count:,}" for lang, count in profile.languages.items())
    articles = f"{sum(profile.languages.values()):,}" + (f" ({languages})" if languages else "")
    share = f" ({profile.firsts / profile.races:.0%})" if profile.races else ""
    peers = " or ".join(map(language_name, profile.peer_languages)) or "any language"
    skipped = f"{profile.skipped_count:,} of {profile.peers_story_count:,}"
    if profile.unknown_count and not profile.skipped_count:
        skipped = NOT_KNOWN
    firsts = f"{profile.firsts:,} of {profile.races:,}{share}"
    return {
        "Articles": Figure(articles),
        "Stories covered": Figure(f"{profile.story_count:,}", "covered"),
        "Peers": Figure(f"other publishers in {peers}"),
        f"Skipped, of what {LEAST_PEERS} or more peers had": Figure(skipped, "skipped"),
        "Not known whether skipped": Figure(f"{profile.unknown_count:,}", "unknown"),
        "First, of shared stories with a known first": Figure(firsts, "first"),
        "Median lag when not first": Figure(_lag_text(profile.median_lag_minutes), "behind"),
    }


def comparison_figures(comparison: Comparison) -> dict[str, list[Figure]]:
    one, other = map(profile_figures, comparison.profiles)
    is_untimed = comparison.shared_count and not any(comparison.earlier)
    earlier = [NOT_KNOWN if is_untimed else f"{count:,}" for count in comparison.earlier]
    only = [
        f"{count:,}" if count or not rival.unknown_count else NOT_KNOWN
        for count, rival in zip(comparison.only_counts, reversed(comparison.profiles), strict=True)
    ]
    return {name: [one[name], other[name]] for name in one} | {
        "Stories that both had": [Figure(f"{comparison.shared_count:,}", "shared")] * 2,
        "Earlier, of those": [Figure(text, "earlier") for text in earlier],
        "Stories that the other skipped": [Figure(text, "only") for text in only],
    }


def list_heading(kind: str, outlet: Outlet, other: Outlet | None = None) -> str:
    return _LIST_HEADINGS[kind].format(outlet_name(outlet), other and outlet_name(other))


def skipped_text(skipped: Skipped) -> str:
    text = counted(skipped.peers, "peer")
    return f"{text}; it had other stories of this affair" if skipped.covered_affair else text


def profile_lines(profile: Profile) -> Iterator[str]:
    yield outlet_name(profile.outlet)
    yield from (f"    {name}: {figure.text}" for name, figure in profile_figures(profile).items())
    yield from _story_lines("Covered most", profile.covered, profile.story_count)
    if profile.skipped:
        yield from ("", "Skipped")
        for skipped in profile.skipped:
            yield f"    {skipped.story.id}  {title_text(skipped.story)} ({skipped_text(skipped)})"
        yield from _more_lines(profile.skipped_count - len(profile.skipped))
        yield CAVEAT


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    outlets = [profile.outlet for profile in comparison.profiles]
    figures = comparison_figures(comparison)
    rows = {"": list(map(outlet_name, outlets))}
    rows |= {name: [figure.text for figure in pair] for name, pair in figures.items()}
    name_width, width = max(map(len, rows)), max(len(left) for left, _ in rows.values())
    yield from (
        f"{name:{name_width}}  {left:{width}}  {right}" for name, (left, right) in rows.items()
    )
    for side in (0, 1):
        heading = list_heading("only", outlets[side], outlets[1 - side])
        yield from _story_lines(heading, comparison.only[side], comparison.only_counts[side])
    yield from ("", CAVEAT)


def list_lines(listed: StoryList) -> Iterator[str]:
    heading = list_heading(listed.kind, listed.outlet, listed.other)
    yield f"{heading}: {counted(listed.total, 'story', 'stories')}"
    yield from map(_story_line, listed.stories)
    yield from _more_lines(listed.total - len(listed.stories))


def list_json(listed: StoryList) -> dict[str, Any]:
    return {"stories": list(map(story_json, listed.stories)), "total": listed.total}


def publishers_lines(counts: Mapping[str, int], limit: int) -> Iterator[str]:
    yield f"{counted(len(counts), 'publisher')}, by their articles."
    yield from (f"{count:7,}  {name}" for name, count in list(counts.items())[:limit])
    yield from _more_lines(len(counts) - limit)


def profile_json(profile: Profile) -> dict[str, Any]:
    return {
        **asdict(profile.outlet),
        **{name: getattr(profile, name) for name in ("languages", "peer_languages", *_FIGURES)},
        "covered": list(map(story_json, profile.covered)),
        "skipped": [
            story_json(skipped.story)
            | {"peers": skipped.peers, "covered_affair": skipped.covered_affair}
            for skipped in profile.skipped
        ],
    }


def comparison_json(comparison: Comparison) -> dict[str, Any]:
    return {
        "profiles": list(map(profile_json, comparison.profiles)),
        **{name: getattr(comparison, name) for name in ("shared_count", "earlier", "only_counts")},
        "only": [list(map(story_json, listed)) for listed in comparison.only],
    }


def profiles_csv(profiles: Sequence[Profile]) -> Iterator[str]:
    rows = (
        asdict(profile.outlet)
        | {"articles": sum(profile.languages.values())}
        | {name: getattr(profile, name) for name in _FIGURES}
        for profile in profiles
    )
    return csv_lines(("name", "is_group", "articles", *_FIGURES), rows)


def _story_lines(heading: str, stories: Sequence[Story], total: int) -> Iterator[str]:
    if stories:
        yield from ("", heading, *map(_story_line, stories), *_more_lines(total - len(stories)))


def _story_line(story: Story) -> str:
    return f"    {story.id}  {title_text(story)} · {size_text(story)}"


def _more_lines(left_out: int) -> list[str]:
    return [f"    … and {left_out:,} more. --limit shows them."] if left_out > 0 else []


def _lag_text(minutes: float | None) -> str:
    if minutes is None:
        return NOT_KNOWN
    hours, rest = divmod(round(minutes), 60)
    return f"{hours} h {rest} min" if hours else f"{rest} min"
