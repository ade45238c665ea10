"""OPML subscription lists. Their folders become source groups."""

from shluk.errors import InputError
from shluk.formats.read.xml import Element, descendants, parse_xml
from shluk.progress import log
from shluk.stories.records import Feed
from shluk.text.addresses import typed_address
from shluk.text.clean import one_line
from shluk.text.languages import language_code
from shluk.text.secrets import without_secrets_in


def read_opml(name: str, text: str) -> list[Feed]:
    """One feed for each entry, repeats included."""
    root, flaw = parse_xml(name, text)
    if flaw:
        log.warning("%s: flawed XML (%s); some feeds may be missing.", name, flaw)
    outlines = descendants(root, "outline")
    feeds = [_feed(outline) for outline in outlines if _attributes(outline).get("xmlurl")]
    if not feeds:
        raise InputError(f"{name}: the OPML file lists no feed (no outline has an xmlUrl).")
    return feeds


def _feed(outline: Element) -> Feed:
    attributes = _attributes(outline)
    ancestors = [_attributes(ancestor) for ancestor in outline.iterancestors("{*}outline")]
    folders = [_title(ancestor) for ancestor in reversed(ancestors) if "xmlurl" not in ancestor]
    # The nearest declaration holds.
    declared = [level["language"] for level in [attributes, *ancestors] if "language" in level]
    lang = language_code(declared[0]) if declared else ""
    return Feed(
        address=typed_address(attributes["xmlurl"]) or attributes["xmlurl"],
        title=without_secrets_in(_title(attributes)),
        langs=(lang,) if lang else (),
        groups=tuple(folder for folder in folders if folder),
    )


def _attributes(outline: Element) -> dict[str, str]:
    return {key.lower(): one_line(value) for key, value in outline.attrib.items()}


def _title(attributes: dict[str, str]) -> str:
    return attributes.get("title") or attributes.get("text", "")
