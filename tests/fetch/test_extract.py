"""From a page's bytes to its title and text."""

import pytest

from benchmarks.datasets import read_rows
from shluk.fetch import worker
from shluk.fetch.cache import PageCache
from tests.fetch.helpers import fetched
from tests.samples import PROSE, page

PDF = b"""%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 99]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 44>>stream
BT /F 12 Tf 9 50 Td (Glacier melt) Tj ET
endstream endobj
trailer<</Root 1 0 R>>"""


def test_pages_are_decoded_from_their_bytes(server):
    by_meta = page("日本の料理", head='<meta charset="Shift_JIS">').encode("shift_jis")
    by_header = page("Žluťoučký kůň").encode("cp1250")
    found = fetched(
        server.serve("/ja", by_meta),
        server.serve("/cs", by_header, content_type="text/html; charset=windows-1250"),
        server.serve("/de", page("Über Brot")),
    )
    assert [checked.title for checked in found] == ["日本の料理", "Žluťoučký kůň", "Über Brot"]


def test_a_pdf_is_read_as_a_pdf(server):
    good, broken = fetched(
        server.serve("/paper", PDF),
        server.serve("/broken", b"%PDF-1.4 junk", content_type="application/pdf"),
    )
    assert good.text == "Glacier melt"
    assert broken.status == "not text"
    assert broken.text == ""


def test_a_page_that_takes_too_long_costs_only_itself():
    slow = page("Slow", f"<p>{PROSE}</p>" * 30_000).encode()
    assert "took over" in worker.extract_in_worker(slow, "text/html", None, 0.01).problem
    assert worker.extract_in_worker(page("Bread").encode(), "text/html", None, 30).title == "Bread"


@pytest.mark.slow
def test_real_pages_give_their_main_text(server, data):
    rows = read_rows(data / "bookmarks/pages/pages.jsonl")
    links = [
        server.serve(f"/{row['file']}", (data / "bookmarks/pages" / row["file"]).read_bytes())
        for row in rows
    ]
    assert {checked.status for checked in fetched(*links)} == {"ok"}
    with PageCache() as cache:
        texts = [cache.get(url).page.text for url in links]

    def share(key):
        found = [
            " ".join(phrase.split()) in text
            for row, text in zip(rows, texts, strict=True)
            for phrase in row[key]
        ]
        return sum(found) / len(found)

    assert share("with") > 0.91
    assert share("without") < 0.13
