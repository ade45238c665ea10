"""The exports of press databases and monitoring services."""

import io
import json
import re

import docx
import pytest

from tests.samples import PRESS, articles, gather, write, zipped

EXPECTED = json.loads((PRESS / "expected.json").read_bytes())
OLD_NEXIS = (PRESS / "lexis_old_en.TXT").read_text(encoding="utf-8-sig")
UNI = [
    *("Ferry crews strike", "Harbour Post", "June 3, 2024 Monday", "Copyright 2024 Harbour Post"),
    *(
        "Length: 12 words",
        "Body",
        "No boat left.",
        "Subject: pay, says a letter.",
        "End of Document",
    ),
    *("Tram line opens", "City Times", "4. Juni 2024 Dienstag 9:30 AM GMT+2", "Length: 4 words"),
    *("Body", "It runs at last.", "Load-Date: June 5, 2024", "End of Document"),
]


def word_document(lines):
    document, file = docx.Document(), io.BytesIO()
    for line in lines:
        document.add_paragraph(line)
    document.save(file)
    return file.getvalue()


def described(article):
    words = article.text.split()
    return {
        "title": article.title,
        "date": article.date and str(article.date.date()),
        "source": article.source,
        "lang": article.lang,
        "body_start": " ".join(words[:5]),
        "body_end": " ".join(words[-5:]),
    }


def read(path):
    return [article for harvest in gather(path, offline=True) for article in harvest.articles]


@pytest.mark.parametrize("name", EXPECTED)
def test_each_article_has_its_fields_and_none_of_the_exports_notes(name):
    found = {article.title: described(article) for article in read(PRESS / name)}
    assert sorted(found) == sorted(expected["title"] for expected in EXPECTED[name])
    for expected in EXPECTED[name]:
        stated = {key: value for key, value in expected.items() if value is not None}
        assert found[expected["title"]] | stated == found[expected["title"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "count", "first"),
    [
        (
            "nexis-uni.DOCX",
            10,
            ("Lorem ipsum dolor sit amet", "2019-07-01", "The Guardian (London)"),
        ),
        ("factiva.html", 2, ("Test 1", "2011-12-29", "Test newspaper")),
        ("europresse.html", 4, ("Title", "2006-03-14", "Newspaper")),
    ],
)
def test_public_samples_are_read(data, name, count, first):
    found = read(data / "faults/press" / name)
    assert (len(found), tuple(described(found[0]).values())[:3]) == (count, first)
    assert all(
        one.text and not re.search("Copyright|©|End of Document|Length:", one.text) for one in found
    )


def test_a_monitoring_table_gives_its_opening_text_and_says_its_hit_once():
    first, *_ = read(PRESS / "monitoring-utf16.csv")
    assert first.text.startswith("Ferry crews in Dover")
    assert first.text.count("Lorries queued") == 1


@pytest.mark.parametrize(
    "saved",
    [
        word_document,
        lambda lines: "\r\n".join(lines).encode("utf-16"),
        lambda lines: "<html>" + "".join(f"<p>{line}</p>" for line in lines),
        lambda lines: "{\\rtf1 " + "\\par ".join(lines) + "}",
    ],
)
def test_an_export_reads_the_same_however_it_was_saved_again(saved):
    ferry, tram = articles(saved(UNI))
    assert (ferry.source, ferry.text) == (
        "Harbour Post",
        "No boat left. Subject: pay, says a letter.",
    )
    assert (str(ferry.date.date()), ferry.date_exact) == ("2024-06-03", False)
    assert (tram.text, f"{tram.date:%d %H:%M}", tram.date_exact) == (
        "It runs at last.",
        "04 07:30",
        True,
    )


def test_an_article_without_its_last_line_costs_no_other():
    damaged = [line for n, line in enumerate(UNI) if n != UNI.index("End of Document")]
    assert [one.title for one in articles(word_document(damaged))] == [
        "Ferry crews strike",
        "Tram line opens",
    ]


@pytest.mark.parametrize("lacking", ["June 3", "Juni"])
def test_an_article_without_its_date_is_still_read(lacking):
    found = articles(word_document([line for line in UNI if lacking not in line]))
    assert [(one.title, one.source) for one in found] == [
        ("Ferry crews strike", "Harbour Post"),
        ("Tram line opens", "City Times"),
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["May 2, 2020", "Source: a letter"],
        ["Notes", "Text"],
        ["Language: English", "(c) a third way"],
    ],
)
def test_a_text_keeps_lines_that_look_like_the_exports_own(lines):
    text = " ".join(["No boat left.", *lines])
    uni = [*UNI[:7], *lines, *UNI[8:]]
    old = [
        "1 of 1,200 DOCUMENTS",
        *UNI[1:3],
        "Source: Crews strike",
        "LENGTH: 9",
        "No boat left.",
        *lines,
        "LANGUAGE: ENGLISH",
    ]
    assert articles(word_document(uni))[0].text == text
    assert [(one.title, one.text) for one in articles("\n\n".join(old))] == [
        ("Source: Crews strike", text)
    ]


@pytest.mark.parametrize(
    "head",
    [
        ["Port shut"],
        ["Port shut", "Annabel Longname-Smith"],
        ["Business and Financial News", "Port shut", "By Jo Smith"],
    ],
)
def test_factivas_headline_is_told_from_its_section_and_byline(head):
    rest = [
        "9 words",
        "3 June 2024",
        "Harbour Post",
        "HBP",
        "English",
        "(c) 2024 Harbour Post",
        "Text",
    ]
    (found,) = articles("\n".join([*head, *rest, "Document HBP0000020240603ek630001r"]))
    assert (found.title, found.source, found.text) == ("Port shut", "Harbour Post", "Text")


@pytest.mark.parametrize(
    ("header", "year"),
    [("Spécial 11 septembre 2001, samedi 11 septembre 2021", 2021), ("mars 2013, p. 3", None)],
)
def test_europresses_date_is_the_last_whole_one_of_its_header(header, year):
    spans = {"DocPublicationName": "Le Port", "DocHeader": header, "TitreArticleVisu": "Grève"}
    head = "".join(f'<span class="{name}">{text}</span>' for name, text in spans.items())
    (found,) = articles(f"<html>{head}J. D.<br>Aucun bateau ne part.<br>© 2021 Le Port")
    assert (found.date and found.date.year, found.text) == (year, "Aucun bateau ne part.")


def test_it_says_how_many_were_announced_and_how_many_were_read(run):
    whole = run("stories", PRESS / "nexis_nl.ZIP", "--method", "ngrams").stderr
    assert whole.count("an export of Nexis; 3 listed, 3 articles read") == 1
    cut = write("cut.txt", OLD_NEXIS[: OLD_NEXIS.index("3 of 3 DOCUMENTS")])
    assert "3 listed, 2 articles read" in run("stories", cut, "--method", "ngrams").stderr


@pytest.mark.parametrize(
    ("written", "day"),
    [
        ("mardi 1er août 2023", "2023-08-01"),
        ("Dienstag 2. Juli 2019", "2019-07-02"),
        ("12 maart 2024 dinsdag", "2024-03-12"),
        ("martedì 14 marzo 2006", "2006-03-14"),
        ("martes, 14 de marzo de 2006", "2006-03-14"),
        ("March 14, 2006, Tuesday, Late Edition - Final", "2006-03-14"),
        ("14 марта 2006", "2006-03-14"),
        ("2006 年 3 月 14 日", "2006-03-14"),
    ],
)
def test_a_date_is_read_in_the_services_language(written, day):
    ferry, _ = articles("\n".join(UNI).replace("June 3, 2024 Monday", written))
    assert (ferry.title, str(ferry.date.date())) == ("Ferry crews strike", day)


def test_days_that_are_written_as_midnights_are_days():
    rows = "".join(f"Story {n},2024-06-0{n} 00:00:00+02\n" for n in (3, 4, 5))
    assert [(one.date.day, one.date_exact) for one in articles("title,date\n" + rows)] == [
        (n, False) for n in (3, 4, 5)
    ]


def test_a_table_of_exported_texts_is_still_a_table():
    assert [one.title for one in articles(f'title,text\nAll of it,"{chr(10).join(UNI)}"\n')] == [
        "All of it"
    ]


@pytest.mark.parametrize(
    ("content", "what"),
    [
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (
            word_document(["Dear colleagues,", "the meeting is on Monday."]),
            "a Word document, but no export",
        ),
        (b"{\\rtf1 Dear colleagues}", "an RTF document, but no export"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1" + bytes(50), "old Word, Excel or Outlook"),
        (
            zipped(**{"META-INF__manifest_xml": "<a/>", "content_xml": "<a/>"}),
            "an OpenDocument file",
        ),
        (b"\x89PNG\r\n" + bytes(50), "a picture"),
        (
            "Dear colleagues,\n\nthe meeting is on Monday. Bring the figures.\n",
            "plain text, but no table",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_file_is_named_for_what_it_is(content, what, run):
    said = run("stories", write("other", content), "--method", "ngrams", status=1).stderr
    assert what in said
    assert "--column" not in said
