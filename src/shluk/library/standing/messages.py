"""A briefing as a mail, and as one chat message that fits its service."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shluk.library.alerts.wording import Message, link_lines, unable_to_call
from shluk.stories.briefing.records import Briefing
from shluk.stories.records import Line
from shluk.stories.write.briefing import BRIEFING_TEMPLATES
from shluk.stories.write.briefing_wording import Wording
from shluk.text.zones import in_zone


class _Entry(NamedTuple):
    """A headline with all that is said of it. Those with the lowest rank stay longest."""

    rank: tuple[int, int]
    heading: str
    text: str


def subject_of(name: str, briefing: Briefing, is_test: bool = False) -> str:
    wording = Wording(briefing)
    with in_zone(briefing.zone):
        subject = f"{unable_to_call(name)} · {wording.title()}"
    if failure := wording.failure():
        subject += f" · {failure}"
    elif wording.is_empty:
        subject += f" · {wording.say('nothing')}"
    return wording.say("mark", wording.say("test")) + subject if is_test else subject


def mail_message(subject: str, briefing: Briefing) -> Message:
    with in_zone(briefing.zone):
        page = BRIEFING_TEMPLATES.render("briefing_mail.html", briefing=briefing, as_mail=True)
    return Message(subject, page, is_html=True)


def chat_message(subject: str, briefing: Briefing, room: int) -> Message:
    """With as many headlines as fit into so many bytes, and the number of the others."""
    wording = Wording(briefing)
    with in_zone(briefing.zone):
        entries = list(_entries(briefing, wording))
    ranks = sorted(entry.rank for entry in entries)
    # Many services put the title into the body.
    room -= len(f"{subject}\r\n\r\n".encode())
    for count in range(len(entries), 0, -1):
        kept = [entry for entry in entries if entry.rank <= ranks[count - 1]]
        body = _body(wording, kept, len(entries) - len(kept))
        if len(body.encode()) <= room or count == 1:
            return Message(subject, body)
    return Message(subject, _body(wording, [], 0))


def _entries(briefing: Briefing, wording: Wording) -> Iterator[_Entry]:
    """In the page's order. The items' first lines rank highest, and their further lines lowest."""

    def cited(start: str, line: Line, note: str = "") -> str:
        article = line.member.article
        told = f"{start}{unable_to_call(article.headline)} ({unable_to_call(wording.credit(line))})"
        more = filter(None, map(unable_to_call, [wording.translation(line), note]))
        return "\n".join([told, *more, *link_lines(article.url)])

    for number, item in enumerate(briefing.items, 1):
        invented = wording.say("invented") if item.invented else ""
        yield _Entry((0, number), "", "\n" + cited(f"{number}. ", item.links[0], invented))
        for depth, line in enumerate(item.links[1:], 2):
            yield _Entry((depth, number), "", cited("– ", line))
    listed = ((part.heading, entry) for part in wording.parts() for entry in part.entries)
    for number, (heading, entry) in enumerate(listed):
        yield _Entry((1, number), heading, cited(f"– {entry.label}", entry.line, entry.note))


def _body(wording: Wording, entries: Sequence[_Entry], left_out: int) -> str:
    lines, heading = [unable_to_call(wording.scope())], ""
    for entry in entries:
        if entry.heading != heading:
            heading = entry.heading
            lines += ["", unable_to_call(heading)]
        lines.append(entry.text)
    return "\n".join([*lines, "", wording.left_out(left_out)] if left_out else lines)
