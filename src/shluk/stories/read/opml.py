"""OPML subscription lists. Their folders become source groups."""

from shluk.errors import InputError
from shluk.formats.xml import Element, descendants, parse_xml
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
    feeds = []
    for outline in descendants(root, "outline"):
        own = _attributes(outline)
        if address := own.get("xmlurl"):
            above = [_attributes(folder) for folder in outline.iterancestors("{*}outline")]
            groups = [_title(folder) for folder in reversed(above) if "xmlurl" not in folder]
            lang = next((each["language"] for each in [own, *above] if "language" in each), "")
            langs = tuple(filter(None, [language_code(lang)]))
            feeds.append(
                Feed(
                    typed_address(address) or address,
                    without_secrets_in(_title(own)),
                    langs,
                    tuple(filter(None, groups)),
                )
            )
    if not feeds:
        raise InputError(f"{name}: the OPML file lists no feed (no outline has an xmlUrl).")
    return feeds


def _attributes(outline: Element) -> dict[str, str]:
    return {key.lower(): one_line(value) for key, value in outline.attrib.items()}


def _title(attributes: dict[str, str]) -> str:
    return attributes.get("title") or attributes.get("text", "")
