"""The templates that show stories, in reports, Atom entries and the web app."""

from pathlib import Path

from shluk.formats.html import Templates
from shluk.stories.write.wording import coverage_line, reason_text, span_text, stories_summary

STORY_TEMPLATES = Templates(
    Path(__file__).parent / "templates", [coverage_line, reason_text, span_text, stories_summary]
)
