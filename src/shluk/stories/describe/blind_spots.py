"""The big stories that a language or source group did not report."""

from collections.abc import Iterable

from shluk.errors import UsageError
from shluk.stories.records import Story
from shluk.text.languages import language_code

# A blind spot is a story with at least this many publishers.
BIG_STORY = 3
BLIND_SPOTS_TITLE = "Blind spots"


def blind_spots_among(stories: Iterable[Story], absent: str = "") -> list[Story]:
    """Those on which anyone, or the `absent` one, is silent. The most surprising come first."""
    found = [
        story
        for story in stories
        if len(story.publishers) >= BIG_STORY
        and (absent in silent_on(story) if absent else silent_on(story))
    ]
    return sorted(found, key=lambda story: least_chance(story, absent))


def surprising_blind_spots(stories: Iterable[Story], most: int) -> list[Story]:
    found = blind_spots_among(stories)
    return [story for story in found if story.languages.surprising or story.groups.surprising][
        :most
    ]


def silent_on(story: Story) -> tuple[str, ...]:
    return story.languages.silent + story.groups.silent


def least_chance(story: Story, absent: str = "") -> float:
    """How likely its most surprising silence, or that of `absent`, was to come about by chance."""
    chances = {**story.languages.chances, **story.groups.chances}
    return chances[absent] if absent else min(chances.values())


def absent_meant(typed: str, langs: Iterable[str], groups: Iterable[str]) -> str:
    """The source group or language that someone means, in any letter case or by its name."""
    if not typed.strip():
        return ""
    by_spelling = {name.casefold(): name for name in (*langs, *groups)}
    if found := by_spelling.get(typed.strip().casefold()) or by_spelling.get(language_code(typed)):
        return found
    known = ", ".join(by_spelling.values()) or "none"
    raise UsageError(
        f"“{typed}” is no language or source group of these sources. They have: {known}."
    )
