"""Which reader an archive needs, by its content."""

import io
from collections.abc import Sequence
from typing import IO

from shluk.errors import InputError
from shluk.formats.read.kinds import PDF, RTF, WORD
from shluk.formats.read.paragraphs import (
    docx_paragraphs,
    html_paragraphs,
    rtf_paragraphs,
    text_paragraphs,
)
from shluk.formats.read.streams import unpacked_start
from shluk.stories.read.press.europresse import read_europresse
from shluk.stories.read.press.factiva import read_factiva, read_factiva_html
from shluk.stories.read.press.mail import is_mail, is_mailbox, read_mail, read_mailbox
from shluk.stories.read.press.nexis import read_nexis
from shluk.stories.read.press.nexis_uni import read_nexis_uni
from shluk.stories.read.press.records import Archive
from shluk.stories.read.press.warc import is_warc, read_warc
from shluk.text.clean import decode

_HEADERS_BYTES = 2**15


def streamed_archive(name: str, file: IO[bytes]) -> Archive | None:
    """A web archive or a mailbox, packed or not. Neither is ever held whole."""
    start = unpacked_start(file)
    if is_warc(start):
        return read_warc(name, file)
    return read_mailbox(name, file) if is_mailbox(start) else None


def archive_in_bytes(name: str, data: bytes) -> Archive | None:
    if is_mail(data[:_HEADERS_BYTES]):
        return read_mail(name, data)
    return streamed_archive(name, io.BytesIO(data))


def document_export(name: str, data: bytes, kind: str) -> Archive:
    """The export in a file that is neither text nor a workbook."""
    if kind not in (WORD, RTF):
        advice = "Export the articles as DOCX, RTF or HTML." if kind == PDF else ""
        raise InputError(f"{name}: {kind}, which shluk does not read news from.", advice)
    paragraphs = docx_paragraphs(name, data) if kind == WORD else rtf_paragraphs(name, decode(data))
    if archive := _from_paragraphs(name, paragraphs):
        return archive
    raise InputError(f"{name}: {kind}, but no export of Nexis or Factiva.")


def html_export(name: str, html: str) -> Archive | None:
    marked_up = read_europresse(name, html) or read_factiva_html(name, html)
    return marked_up or _from_paragraphs(name, html_paragraphs(html))


def text_export(name: str, text: str) -> Archive | None:
    return _from_paragraphs(name, text_paragraphs(text))


def _from_paragraphs(name: str, paragraphs: Sequence[str]) -> Archive | None:
    return (
        read_nexis(name, paragraphs)
        or read_factiva(name, paragraphs)
        or read_nexis_uni(name, paragraphs)
    )
