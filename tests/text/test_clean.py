"""From bytes to text, and what is markup in it."""

import json

import pytest

from shluk.fetch.extract import extract
from shluk.text.clean import decode
from tests.samples import FILES, articles, gather, item, page, rss

CZECH = "Příliš žluťoučký kůň úpěl ďábelské ódy. Vláda dnes schválila státní rozpočet"
GERMAN = "Die Brücke über den Fluss ist für größere Fahrzeuge gesperrt"
FRENCH = "L’œuvre à 5 € – “oui”"


@pytest.mark.parametrize("title", [CZECH, GERMAN, FRENCH, "Суд отложил заседание"])
@pytest.mark.parametrize("stray", [b"\xff", b"\x92", b"\xc5"])
@pytest.mark.parametrize("rows", [2, 300])
def test_a_stray_byte_costs_one_character(title, stray, rows, caplog):
    data = f"title\n{title}\nA".encode() + stray + f"\n{title}".encode() * rows
    assert [article.title for article in articles(data)] == [title, "A\ufffd"] + [title] * rows
    assert "line 3: 1 invalid byte" in caplog.text


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        (CZECH, "cp1250"),
        (GERMAN, "cp1252"),
        (FRENCH, "cp1252"),
        (CZECH, "utf-16"),
    ],
)
def test_legacy_encodings_are_read_right(title, encoding, caplog):
    assert [article.title for article in articles(f"title\n{title}\n".encode(encoding))] == [title]
    assert not caplog.messages


def test_latin_1_in_a_feed_means_what_a_browser_takes_it_for():
    feed = rss(item(FRENCH)).replace('"1.0"', '"1.0" encoding="ISO-8859-1"')
    assert articles(feed.encode("cp1252"))[0].title == FRENCH


def test_latin_1_in_a_pages_header_means_what_a_browser_takes_it_for():
    assert extract(page(FRENCH).encode("cp1252"), "text/html", "ISO-8859-1").title == FRENCH


def test_a_byte_order_mark_outranks_the_declared_encoding():
    assert decode(FRENCH.encode("utf-16"), "ISO-8859-1") == FRENCH


@pytest.mark.parametrize(
    "title",
    [
        'Why the <p> tag beats <div class="x"> in HTML',
        "AT&T; Verizon: is a<b true for big carriers",
        "<b>Bold</b> claims about &amp; and &quot; in <i>XML</i>",
    ],
)
def test_a_title_in_a_table_or_json_feed_stays_whole(title):
    quoted = title.replace('"', '""')
    json_feed = {"version": "https://jsonfeed.org/version/1.1", "items": [{"title": title}]}
    for content in (f'title\n"{quoted}"', json.dumps({"title": title}), json.dumps(json_feed)):
        assert articles(content)[0].title == title


def test_atom_text_is_markup_only_by_its_type():
    assert [article.title for article in gather(FILES / "plain-title.xml")[0].articles] == [
        "Why a stray </div> broke the tax portal",
        "Browsers drop <a ping> tracking",
        "Browsers agree on <dialog> styling",
        "Farewell to <blink>",
    ]


def test_an_rss_title_keeps_a_lone_tag_and_loses_only_plain_markup():
    titles = ["Why &lt;/div&gt; broke", "<![CDATA[<i>Titanic</i>&#8217;s end]]>"]
    assert [article.title for article in articles(rss(*map(item, titles)))] == [
        "Why </div> broke",
        "Titanic’s end",
    ]


def test_inline_markup_adds_no_spaces_and_paragraphs_do():
    markup = "<p>CO<sub>2</sub> is <b>un</b>seen<!-- x -->.</p><p>Next</p>"
    xhtml = (
        f'<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">{markup}</div></content>'
    )
    atom = f'<feed xmlns="http://www.w3.org/2005/Atom"><entry>{xhtml}</entry></feed>'
    for content in (atom, rss(item("A", description=markup)), json.dumps({"text": markup})):
        assert articles(content)[0].text == "CO2 is unseen. Next"
    assert extract(page("H<sub>2</sub>O").encode(), "text/html", None).headings == "H2O"
