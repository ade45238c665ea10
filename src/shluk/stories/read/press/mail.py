"""Mailboxes and single mails. Each mail is one article: a newsletter, a release or a feed's item."""

import email
import mailbox
import re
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
            for key in track(mails.keys(), "Reading mail", len(mails)):
                with mails.get_file(key) as mail:
                    attachments += _add(
                        archive, f"mail {int(key) + 1}", mail.read(MAX_RECORD_BYTES + 1)
                    )
    _report_attachments(name, attachments)
    return archive


def _add(archive: Archive, place: str, data: bytes) -> int:
    """Returns how many attachments the mail has."""
    if len(data) > MAX_RECORD_BYTES:
        archive.skip(place, f"it is larger than {MAX_RECORD_BYTES >> 20} MB")
        return 0
    try:
        mail = cast(EmailMessage, email.message_from_bytes(data, policy=policy.default))
        if not mail.keys():
            archive.skip(place, "it has no headers. It may be the rest of the mail before")
            return 0
        fields = _fields(mail)
        attachments = sum(part.is_attachment() for part in mail.walk())
    except Exception as error:  # on malformed headers, `email` raises all kinds
        archive.skip(place, f"it is damaged ({error})")
        return 0
    archive.add(place, **fields)
    return attachments


def _fields(mail: EmailMessage) -> dict[str, Any]:
    link = next((str(mail[header]).strip("<> ") for header in _LINK_HEADERS if mail[header]), "")
    sent = next((value for header, value in mail.raw_items() if header.lower() == "date"), "")
    return {
        "id": str(mail["Message-ID"] or "").strip("<> "),
        "title": str(mail["Subject"] or ""),
        "text": _text(mail),
        "url": link,
        "date": re.sub(r"\(.*\)", "", sent),
        "source": _sender(mail),
    }


def _sender(mail: EmailMessage) -> str:
    # Thunderbird names an item's author, so its site must stand for the publisher.
    senders = [] if mail["Content-Base"] or not mail["From"] else mail["From"].addresses
    name = next((sender.display_name or sender.domain for sender in senders), "")
    # rss2email writes "Feed: Author".
    return name.partition(": ")[0] if mail["X-RSS-Feed"] else name


def _text(mail: EmailMessage) -> str:
    """HTML comes first, since a newsletter's plain part often only says where to read it."""
    body = mail.get_body(("html", "plain"))
    if body is None:
        return ""
    data, charset = cast(bytes, body.get_payload(decode=True) or b""), body.get_content_charset()
    try:
        text = data.decode(charset or "utf-8")
    except (LookupError, ValueError):
        text = decode(data)
    if body.get_content_subtype() == "html":
        return " ".join(html_paragraphs(_entry_within(text)))
    return re.sub(r"(?m)^>(?=>*From )", "", text)


def _entry_within(html: str) -> str:
    """rss2email puts a heading and a footer around the item."""
    from selectolax.lexbor import LexborHTMLParser

    entry = LexborHTMLParser(html).css_first("div.entry > div#body")
    return (entry.html if entry else html) or ""


def _report_attachments(name: str, count: int) -> None:
    if count:
        log.warning(
            "%s: %s not read. Save them, and name the files.", name, counted(count, "attachment")
        )
