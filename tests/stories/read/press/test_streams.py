"""Web archives and mailboxes."""

import bz2
import gzip
import logging
import random

import brotli
import pytest

from shluk.formats.read import files, streams
from tests.samples import articles, gather, write, zipped
from tests.stories.read.press.files import SUBJECTS, TEXTS, crawl, mail, mailbox, page, record

PACKINGS = {
    "plain": b"".join,
    "by record": lambda records: b"".join(map(gzip.compress, records)),
    "gzip": lambda records: gzip.compress(b"".join(records)),
    "bz2": lambda records: bz2.compress(b"".join(records)),
    "zip": lambda records: zipped(inner_data=b"".join(records)),
}


def titles(content):
    return [article.title for article in articles(content)]


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("records", [crawl(3), [mailbox(3)]], ids=["WARC", "mbox"])
def test_it_is_read_however_it_is_packed(records, packing):
    found = articles(PACKINGS[packing](records))
    assert [(one.title, one.text) for one in found] == list(zip(SUBJECTS[:3], TEXTS, strict=False))


@pytest.mark.parametrize("content", [b"".join(crawl(3)), mailbox(3)], ids=["WARC", "mbox"])
def test_it_may_be_larger_than_a_file_that_is_held_whole(content, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    assert titles(content) == SUBJECTS[:3]
    monkeypatch.setattr(streams, "MAX_STREAM_BYTES", 100)
    assert "larger than the limit" in gather(write("large", gzip.compress(content)))[0].feed.error


@pytest.mark.parametrize("packed", [bytes, gzip.compress])
@pytest.mark.parametrize("seed", range(8))
def test_a_damaged_record_costs_only_itself(packed, seed, caplog):
    caplog.set_level(logging.INFO, "shluk")
    records, draw = list(map(packed, crawl(4))), random.Random(seed)
    start = draw.randrange(30, len(records[1]) - 60)
    records[1] = records[1][:start] + records[1][start + 40 :]
    found = titles(b"".join(records))
    assert [title for title in found if title != SUBJECTS[1]] == [SUBJECTS[0], *SUBJECTS[2:]]
    assert SUBJECTS[1] in found or "damaged" in caplog.text or "left out" in caplog.text


def test_what_is_no_article_is_counted(caplog):
    caplog.set_level(logging.INFO, "shluk")
    packed = record(
        "https://a.example.org/1", gzip.compress(page(0)), headers=[("Content-Encoding", "gzip")]
    )
    others = [
        record("https://a.example.org/1", page(1)),
        record("https://a.example.org/", page(2, head="")),
        record("https://a.example.org/gone", page(3), status="404 Not Found"),
        record("https://a.example.org/a.png", b"\x89PNG", content_type="image/png"),
    ]
    assert titles(packed + b"".join(others)) == SUBJECTS[:1]
    for kind in (
        "later captures of a page",
        "home pages",
        "redirects and errors",
        "pictures and other files",
    ):
        assert f"{kind} (1)" in caplog.text


def test_the_time_of_a_crawl_is_only_an_approximate_date():
    stated, crawled = articles(crawl(1)[0] + record("https://b.example.org/2", page(1, head="")))
    assert [(one.date.day, one.date_exact) for one in (stated, crawled)] == [(3, True), (4, False)]


def test_a_single_mail_is_an_article_of_its_sender():
    (found,) = articles(
        mail(
            "Stávka přívozů",
            "View it online.",
            html="<title>x</title><p>Žádná loď</p><p>nevyplula.</p>",
        )
    )
    assert (found.title, found.text, found.source) == (
        "Stávka přívozů",
        "Žádná loď nevyplula.",
        "Harbour Letter",
    )
    assert (f"{found.date:%H:%M}", found.date_exact) == ("07:15", True)


def test_a_feeds_item_keeps_its_link_and_its_feed():
    headers = {"X_RSS_URL": "https://example.org/a", "X_RSS_Feed": "https://example.org/feed"}
    (found,) = articles(
        mail("Ferry", "Crews strike.", From='"Harbour Post: Desk" <a@example.org>', **headers)
    )
    assert (found.url, found.source) == ("https://example.org/a", "Harbour Post")


def test_a_mailbox_loses_nothing_to_a_byte_order_mark_or_windows_line_ends():
    assert titles(b"\xef\xbb\xbf" + mailbox(2).replace(b"\n", b"\r\n")) == SUBJECTS[:2]


def test_a_line_that_starts_with_from_stays_in_its_mail():
    first, *others = articles(mailbox(1) + b"From Monday on\nthey sail again.\n\n" + mailbox(2))
    assert (first.text, len(others)) == (f"{TEXTS[0]} From Monday on they sail again.", 2)


def test_headers_as_mail_programs_write_them_are_read():
    headers = b"Message-ID: <[a-1@example.org]>\nFrom: Post, Harbour <a@example.org>\nSubject: Die neue Br\xfccke \xfcber den Flu\xdf\n"
    (found,) = articles(headers + b"Content-Type: text/plain; charset=iso-8859-1\n\nIt\x92s shut.")
    assert (found.title, found.source, found.text) == (
        "Die neue Brücke über den Fluß",
        "Post, Harbour",
        "It’s shut.",
    )


def test_a_mail_of_pictures_is_read_by_its_plain_part():
    assert articles(mail("Ferry", TEXTS[0], html='<img src="a.png">'))[0].text == TEXTS[0]


def test_a_page_packed_with_brotli_is_read():
    packed = record(
        "https://a.example.org/1", brotli.compress(page(0)), headers=[("Content-Encoding", "br")]
    )
    assert titles(packed) == SUBJECTS[:1]
