"""Web archives. Each page is one article."""

import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stderr
from typing import IO, Any, NamedTuple
from urllib.parse import urlsplit

from shluk.fetch.extract import SNIFF_BYTES, Extract, kind_of
from shluk.fetch.worker import extract_in_worker
from shluk.formats.read.streams import MAX_RECORD_BYTES, unpacked_chunks
from shluk.progress import log, report
from shluk.stories.read.press.records import Archive
from shluk.text.addresses import is_web
from shluk.workers import Workers

KIND = "a web archive"
EXTRACTION_SECONDS = 30
_RECORD_START = re.compile(rb"WARC/(?:1\.[01]|0\.1[78])\r?\n(?=WARC-|Content-)", re.IGNORECASE)
_START_LENGTH = 24
_ABOUT_THE_CRAWL = ("warcinfo", "request", "metadata", "revisit", "continuation")
_WITH_CONTENT = ("response", "resource", "conversion")


class _Page(NamedTuple):
    place: str
    url: str
    crawled: str
    body: bytes
    content_type: str
    charset: str | None


class _NoPageError(Exception):
    """A whole record of something else. Its text is the plural of what that is."""


def is_warc(start: bytes) -> bool:
    return bool(_RECORD_START.match(start.lstrip()))


def read_warc(name: str, file: IO[bytes]) -> Archive:
    from joblib import cpu_count

    archive, left_out = Archive(name, KIND), Counter[str]()
    pages = _pages(archive, _records(unpacked_chunks(name, file)), left_out)
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    with ThreadPoolExecutor(cpu_count()) as threads:
        for page, found in Workers(threads, cpu_count()).map(_extracted, zip(pages)):
            report("Reading the web archive, kB", file.tell() >> 10, size >> 10)
            if found.problem:
                archive.skip(page.place, found.problem)
            elif not found.text:
                left_out["pages without text"] += 1
            elif (
                not found.published
                and not urlsplit(page.url).path.strip("/")
                and "?" not in page.url
            ):
                left_out["home pages"] += 1
            else:
                title = found.headline or found.title
                archive.add(
                    page.place,
                    title=title,
                    text=found.text.removeprefix(f"{title} "),
                    url=page.url,
                    date=found.published,
                    seendate=page.crawled,
                    source=found.site,
                )
    if left_out:
        counts = ", ".join(f"{kind} ({count:,})" for kind, count in left_out.most_common())
        log.info("%s: left out %s.", name, counts)
    return archive


def _records(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Cut where a record starts, so that a wrong length costs no other. An overlong one is cut short."""
    held = bytearray()
    for chunk in chunks:
        searched = max(len(held) - _START_LENGTH, 1)
        held += chunk
        start = 0
        for found in list(_RECORD_START.finditer(bytes(held[searched:]))):
            yield bytes(held[start : searched + found.start()])
            start = searched + found.start()
        del held[:start]
        del held[MAX_RECORD_BYTES + 1 : -_START_LENGTH]
    yield bytes(held)


def _pages(archive: Archive, records: Iterable[bytes], left_out: Counter[str]) -> Iterator[_Page]:
    seen = set()
    for number, data in enumerate(filter(bytes.strip, records), 1):
        place = f"record {number:,}"
        try:
            with redirect_stderr(io.StringIO()):  # warcio prints what it cannot unpack
                page = _page(place, data)
        except _NoPageError as other:
            left_out[str(other)] += 1
            continue
        except Exception as error:  # warcio passes on its own errors, and those of the decoders
            archive.skip(place, f"it is damaged ({' '.join(str(error).split())[:80]})")
            continue
        if page and page.url in seen:
            left_out["later captures of a page"] += 1
        elif page:
            seen.add(page.url)
            yield page


def _page(place: str, data: bytes) -> _Page | None:
    from warcio.recordloader import ArcWarcRecordLoader

    loader = ArcWarcRecordLoader(verify_http=False)
    record = loader.parse_record_stream(io.BytesIO(data.lstrip()), known_format="warc")
    headers, http = record.rec_headers, record.http_headers
    if record.rec_type in _ABOUT_THE_CRAWL:
        return None
    url = (headers.get_header("WARC-Target-URI") or "").strip("<>")
    is_whole = urlsplit(url).scheme and headers.get_header("Content-Length")
    if record.rec_type not in _WITH_CONTENT or not is_whole:
        raise ValueError("it lacks its type, address or length")
    is_short = len(re.split(rb"\r?\n\r?\n", data.lstrip(), maxsplit=1)[-1]) < record.length
    if is_short and len(data) <= MAX_RECORD_BYTES:
        raise ValueError("it is shorter than it says")
    if not is_web(url):
        raise _NoPageError("records without a web address")
    if http and http.get_statuscode() != "200":
        raise _NoPageError("redirects and errors")
    declared = (http or headers).get_header("Content-Type") or "text/html"
    content_type = declared.partition(";")[0].strip().lower()
    charset = re.search(r"charset=\W?([\w-]+)", declared)
    body = _body(record)
    is_text = record.rec_type == "conversion"
    if not is_text and (
        kind_of(content_type, body[:SNIFF_BYTES]) != "html" or content_type.endswith("/xml")
    ):
        raise _NoPageError("pictures and other files")
    if max(len(body), len(data)) > MAX_RECORD_BYTES:
        raise _NoPageError(f"pages over {MAX_RECORD_BYTES >> 20} MB")
    crawled = headers.get_header("WARC-Date") or ""
    return _Page(place, url, crawled, body, content_type, charset[1] if charset else None)


def _body(record: Any) -> bytes:
    """warcio unpacks Brotli only with another library than the usual one."""
    import brotli

    http = record.http_headers
    is_brotli = http and http.get_header("Content-Encoding", "").lower() == "br"
    if is_brotli:
        http.remove_header("Content-Encoding")
    body = record.content_stream().read(MAX_RECORD_BYTES + 1)
    if is_brotli and not body.lstrip().startswith(b"<"):  # a crawler may have unpacked it
        return brotli.Decompressor().process(body, output_buffer_limit=MAX_RECORD_BYTES + 1)
    return body


def _extracted(page: _Page) -> tuple[_Page, Extract]:
    if page.content_type == "text/plain" and not page.body.lstrip().startswith(b"<"):
        # Common Crawl's text records open with the page's title.
        title, _, text = page.body.decode(errors="replace").strip().partition("\n")
        return page, Extract(title, text=text)
    return page, extract_in_worker(page.body, page.content_type, page.charset, EXTRACTION_SECONDS)
