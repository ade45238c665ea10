"""Mails and web archives, built by the libraries that write them."""

import io
from email.message import EmailMessage

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

SUBJECTS = [
    "Ferry crews strike",
    "Museum finds a painting",
    "Bees return to the valley",
    "Tram line opens",
]
TEXTS = [
    "No boat left the harbour on Monday, since the crews had walked out over their pay.",
    "Curators came upon an old canvas behind a cupboard, and will show it in autumn.",
    "Keepers count more hives than in any summer of the last ten years, and more honey.",
    "The first passengers rode from the station to the hospital early this morning.",
]


def mail(subject, text, html=None, **headers):
    message = EmailMessage()
    given = {
        "Subject": subject,
        "From": "Harbour Letter <letter@example.org>",
        "Date": "Mon, 03 Jun 2024 09:15:00 +0200",
    }
    for name, value in (
        given | {name.replace("_", "-"): value for name, value in headers.items()}
    ).items():
        message[name] = value
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
        message.set_boundary("part")
    return message.as_bytes()


def mailbox(count):
    return as_mbox(mail(*pair) for pair in zip(SUBJECTS[:count], TEXTS, strict=False))


def as_mbox(mails):
    return b"".join(b"From - Mon Jun  3 09:15:00 2024\n" + one + b"\n" for one in mails)


def record(url, body, status="200 OK", content_type="text/html", headers=()):
    file = io.BytesIO()
    writer = WARCWriter(file, gzip=False)
    http = StatusAndHeaders(status, [("Content-Type", content_type), *headers], protocol="HTTP/1.1")
    fixed = {"WARC-Date": "2024-06-04T12:00:00Z", "WARC-Record-ID": "<urn:uuid:0>"}
    writer.write_record(
        writer.create_warc_record(
            url, "response", io.BytesIO(body), len(body), warc_headers_dict=fixed, http_headers=http
        )
    )
    return file.getvalue()


def page(number, head='<meta property="article:published_time" content="2024-06-03T06:00:00Z">'):
    body = f"<article><h1>{SUBJECTS[number]}</h1><p>{TEXTS[number]}</p></article>"
    return f"<html><head><title>{SUBJECTS[number]}</title>{head}</head><body>{body}</body></html>".encode()


def crawl(count):
    return [record(f"https://s{n}.example.org/{n}", page(n)) for n in range(count)]
