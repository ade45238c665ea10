"""Mailboxes and single mails. Each mail is one article: a newsletter, a release or a feed's item."""

import email
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing
from email import policy
from email.message import EmailMessage
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, cast

from shluk.formats.read.paragraphs import html_paragraphs
from shluk.formats.read.streams import MAX_RECORD_BYTES, unpacked_chunks
from shluk.progress import counted, log, track
from shluk.stories.read.press.records import Archive
from shluk.text.clean import decode

KIND = "mail"
_MAILBOX_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*From \S[^\r\n]*\r?\n[\w-]+:")
# Apple Mail puts the mail's length before it, and notes of its own after it.
_MAIL_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*?(?:(\d+) *\n)?(?=[A-Za-z][\w-]*:[ \t\r\n])")
_TELLING_HEADER = re.compile(
    rb"(?im)^(from|subject|date|to|message-id|mime-version|received|return-path|delivered-to):"
)
# Where feed readers keep an item's link.
_LINK_HEADERS = ("X-RSS-URL", "Content-Base", "X-RSS-Item-Link", "Archived-At")


def is_mailbox(start: bytes) -> bool:
    return bool(_MAILBOX_START.match(start))


def is_mail(start: bytes) -> bool:
    headers = re.split(rb"\r?\n\r?\n", start.lstrip(), maxsplit=1)[0]
    names = {name.lower() for name in _TELLING_HEADER.findall(headers)}
    return bool(_MAIL_START.match(start)) and len(names) > 1


def read_mail(name: str, data: bytes) -> Archive:
    archive, start = Archive(name, KIND), _MAIL_START.match(data)
    assert start
    data = data[start.end() :][: int(start[1]) if start[1] else None]
    _report_attachments(name, _add(archive, "mail 1", data))
    return archive


def read_mailbox(name: str, file: IO[bytes]) -> Archive:
    with TemporaryDirectory() as folder:
        path = Path(name)
        # `mailbox` needs a plain file of its own on disk.
        if getattr(file, "name", None) != name or file.read(5) != b"From ":
            path = Path(folder) / "mailbox"
            file.seek(0)
            with path.open("wb") as copy:
                for number, chunk in enumerate(unpacked_chunks(name, file)):
                    copy.write(chunk if number else chunk.lstrip(b"\xef\xbb\xbf \r\n"))
        with closing(mailbox.mbox(path, create=False)) as mails:
            archive, attachments = Archive(name, KIND), 0
            for number, data in enumerate(_whole_mails(mails), 1):
                attachments += _add(archive, f"mail {number}", data)
    _report_attachments(name, attachments)
    return archive


def _whole_mails(mails: mailbox.mbox) -> Iterator[bytes]:
    """`mailbox` starts a mail at every line such as "From Monday on", which some programs leave as it is."""
    held = b""
    for key in track(mails.keys(), "Reading mail", len(mails)):
        with mails.get_file(key, from_=True) as file:
            piece = file.read(MAX_RECORD_BYTES + 1000)
        if not is_mailbox(piece):
            held = (held + b"\n" + piece)[: MAX_RECORD_BYTES + 1]
            continue
        if held:
            yield held
        held = piece.partition(b"\n")[2]
    if held:
        yield held


def _add(archive: Archive, place: str, data: bytes) -> int:
    """Returns how many attachments the mail has."""
    if len(data) > MAX_RECORD_BYTES:
        archive.skip(place, f"it is larger than {MAX_RECORD_BYTES >> 20} MB")
        return 0
    try:
        mail = cast(EmailMessage, email.message_from_bytes(data, policy=policy.default))
        if not mail.keys():
            archive.skip(place, "it has no headers")
            return 0
        fields = _fields(mail)
        attachments = sum(part.is_attachment() for part in mail.walk())
    except Exception as error:  # on malformed headers, `email` raises all kinds
        archive.skip(place, f"it is damaged ({error})")
        return 0
    archive.add(place, **fields)
    return attachments


def _fields(mail: EmailMessage) -> dict[str, Any]:
    link = next(filter(None, (_header(mail, name) for name in _LINK_HEADERS)), "")
    return {
        "id": _header(mail, "Message-ID").strip("<>"),
        "title": _header(mail, "Subject"),
        "text": _text(mail),
        "url": link.strip("<>"),
        "date": re.sub(r"\(.*\)", "", _header(mail, "Date")),
        "source": _sender(mail),
    }


def _header(mail: EmailMessage, name: str) -> str:
    """As text. Parsed by its type, it would fail on much that mail programs write."""
    raw = next((value for own, value in mail.raw_items() if own.lower() == name.lower()), "")
    text = " ".join(decode(raw.encode(errors="surrogateescape")).split())
    return str(policy.default.header_factory("Subject", text))


def _sender(mail: EmailMessage) -> str:
    # Thunderbird names an item's author, so its site must stand for the publisher.
    if _header(mail, "Content-Base"):
        return ""
    before, _, address = _header(mail, "From").rpartition("<")
    name = before.strip('" ') or address.rpartition("@")[2].strip("> ")
    # rss2email writes "Feed: Author".
    return name.partition(": ")[0] if _header(mail, "X-RSS-Feed") else name


def _text(part: EmailMessage) -> str:
    """With forwarded mails, and the text on both sides of a picture."""
    if part.is_multipart():
        inner = cast(list[EmailMessage], part.get_payload())
        texts = [_text(one) for one in inner if not one.is_attachment()]
        if part.get_content_subtype() != "alternative" or not texts:
            return " ".join(texts)
        # The last is the richest. It may be all pictures, and the plain one may only say where to read it.
        plain = re.sub(r"\S*://\S*", "", texts[0])
        return texts[-1] if 3 * len(texts[-1]) >= len(plain) else texts[0]
    if part.get_content_type() not in ("text/plain", "text/html"):
        return ""
    data, charset = cast(bytes, part.get_payload(decode=True) or b""), part.get_content_charset()
    try:
        # Mail programs on Windows call their own encoding so.
        text = data.decode("cp1252" if charset == "iso-8859-1" else charset or "utf-8")
    except (LookupError, ValueError):
        text = decode(data)
    if part.get_content_subtype() == "html":
        return " ".join(html_paragraphs(_shown_part(text)))
    return re.sub(r"(?m)^>(?=>*From )", "", text)


def _shown_part(html: str) -> str:
    """Without a newsletter's hidden preview, or the heading and footer that rss2email adds."""
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(html)
    for node in reversed(tree.css('[style*="display:none" i], [style*="display: none" i]')):
        if node.tag != "html":
            node.decompose()
    return (tree.css_first("div.entry > div#body") or tree).html or ""


def _report_attachments(name: str, count: int) -> None:
    if count:
        log.warning(
            "%s: %s not read. Save them, and name the files.", name, counted(count, "attachment")
        )
