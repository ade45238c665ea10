"""A publisher's or group's coverage as lines of text, and as JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from shluk.formats.write.serialise import csv_lines
from shluk.library.reports.publishers import LEAST_PEERS, Comparison, Profile, Skipped
from shluk.progress import counted
from shluk.stories.records import Story
from shluk.stories.write.files import story_json
from shluk.stories.write.wording import size_text, title_text
from shluk.text.languages import language_name

CAVEAT = "Skipped means that its feeds were read and did not have it. A feed may hold only part of a site."
_FIGURES = (
    *("story_count", "peers_story_count", "skipped_count", "unknown_count"),
    *("races", "firsts", "median_lag_minutes"),
)


def outlet_name(profile: Profile) -> str:
    return f"{profile.outlet.name} (group)" if profile.outlet.is_group else profile.outlet.name


def profile_figures(profile: Profile) -> dict[str, str]:
    languages = ", ".join(f"{lang} {count:,}" for lang, count in profile.languages.items())
    share = f" ({profile.firsts / profile.races:.0%})" if profile.races else ""
    peers = " or ".join(map(language_name, profile.peer_languages)) or "any language"
    skipped = f"{profile.skipped_count:,} of {profile.peers_story_count:,}"
    unknown = f", and {profile.unknown_count:,} unknown" if profile.unknown_count else ""
    return {
        "Articles": f"{sum(profile.languages.values()):,}"
        + (f" ({languages})" if languages else ""),
        "Stories covered": f"{profile.story_count:,}",
        "Peers": f"other publishers in {peers}",
        f"Skipped, of what {LEAST_PEERS} or more peers had": f"{skipped}{unknown}",
        "First, of shared stories with a known first": f"{profile.firsts:,} of {profile.races:,}{share}",
        "Median lag when not first": _lag_text(profile.median_lag_minutes),
    }


def comparison_figures(comparison: Comparison) -> dict[str, tuple[str, str]]:
    one, other = map(profile_figures, comparison.profiles)
    earlier, only = comparison.earlier, comparison.only_counts
    return {name: (one[name], other[name]) for name in one} | {
        f"Earlier, of the {comparison.shared_count:,} that both had": (
            f"{earlier[0]:,}",
            f"{earlier[1]:,}",
        ),
        "Stories that the other skipped": (f"{only[0]:,}", f"{only[1]:,}"),
    }


def skipped_text(skipped: Skipped) -> str:
    text = counted(skipped.peers, "peer")
    return f"{text}; it had other stories of this affair" if skipped.covered_affair else text


def profile_lines(profile: Profile) -> Iterator[str]:
    yield outlet_name(profile)
    yield from (f"    {name}: {value}" for name, value in profile_figures(profile).items())
    yield from _story_lines("Covered most", profile.covered)
    if profile.skipped:
        yield from ("", "Skipped")
        for skipped in profile.skipped:
            yield f"    {skipped.story.id}  {title_text(skipped.story)} ({skipped_text(skipped)})"
        yield CAVEAT


def comparison_lines(comparison: Comparison) -> Iterator[str]:
    one, other = map(outlet_name, comparison.profiles)
    rows = {"": (one, other), **comparison_figures(comparison)}
    name_width, width = max(map(len, rows)), max(len(left) for left, _ in rows.values())
    yield from (
        f"{name:{name_width}}  {left:{width}}  {right}" for name, (left, right) in rows.items()
    )
    yield from _story_lines(f"{one} had, and {other} skipped", comparison.only[0])
    yield from _story_lines(f"{other} had, and {one} skipped", comparison.only[1])
    yield from ("", CAVEAT)


def publishers_lines(counts: Mapping[str, int], limit: int) -> Iterator[str]:
    yield f"{counted(len(counts), 'publisher')}, by their articles."
    yield from (f"{count:7,}  {name}" for name, count in list(counts.items())[:limit])
    if len(counts) > limit:
        yield f"… and {len(counts) - limit:,} more. --limit shows them."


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


def _story_lines(heading: str, stories: Sequence[Story]) -> Iterator[str]:
    if stories:
        yield from ("", heading)
    yield from (f"    {story.id}  {title_text(story)} · {size_text(story)}" for story in stories)


def _lag_text(minutes: float | None) -> str:
    if minutes is None:
        return "not known"
    hours, rest = divmod(round(minutes), 60)
    return f"{hours} h {rest} min" if hours else f"{rest} min"
