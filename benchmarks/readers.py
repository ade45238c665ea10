"""How long reading takes in each format of an archive, before anything is grouped."""

import csv
import html
import io
import tempfile
from datetime import UTC, date, datetime
from pathlib import Path

import docx

import shluk
from benchmarks import datasets
from benchmarks.measure import timed
from benchmarks.tables import table
from shluk.formats.write.spreadsheet import Table, workbook
from shluk.stories.read.collect import collect
from tests.stories.read.press import files

SIZES = (20, 2000)
COLUMNS = ("title", "text", "date", "source")


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS, *([row[name] for name in COLUMNS] for row in rows)])
    return text.getvalue().encode()


def as_workbook(rows):
    return workbook({"Articles": Table(COLUMNS, rows)})


def _nexis_paragraphs(rows):
    for row in rows:
        yield from (row["title"], row["source"], f"{date.fromisoformat(row['date']):%B %d, %Y %A}")
        yield from (f"Length: {len(row['text'].split())} words", "Body")
        yield from (*row["text"].splitlines(), "End of Document")


def as_nexis_docx(rows):
    document, file = docx.Document(), io.BytesIO()
    last = document.add_paragraph()
    for text in _nexis_paragraphs(rows):
        last.insert_paragraph_before(text)  # appending takes quadratic time
    document.save(file)
    return file.getvalue()


def as_nexis_rtf(rows):
    def escaped(text):
        letters = (letter for letter in text if ord(letter) < 2**15 and letter not in "\\{}")
        return "".join(letter if letter.isascii() else f"\\u{ord(letter)}?" for letter in letters)

    body = "".join(f"{escaped(text)}\\par\n" for text in _nexis_paragraphs(rows))
    return f"{{\\rtf1\\ansi\n{body}}}".encode()


def as_mailbox(rows):
    return files.as_mbox(files.mail(" ".join(row["title"].split()), row["text"]) for row in rows)


def as_web_archive(rows):
    def page(row):
        title, text = html.escape(row["title"]), html.escape(row["text"]).replace("\n", "</p><p>")
        return (
            f"<html><title>{title}</title><article><h1>{title}</h1><p>{text}</p></article></html>"
        )

    pages = (page(row).encode() for row in rows)
    return b"".join(files.record(f"https://example.org/{n}", one) for n, one in enumerate(pages))


FORMATS = {
    "CSV": ("csv", as_csv),
    "XLSX": ("xlsx", as_workbook),
    "Nexis Uni, DOCX": ("docx", as_nexis_docx),
    "Nexis Uni, RTF": ("rtf", as_nexis_rtf),
    "mbox": ("mbox", as_mailbox),
    "WARC": ("warc", as_web_archive),
}


def reading(path):
    """The seconds, and the number of articles that were read."""
    harvests = []
    seconds = timed(lambda: harvests.extend(collect([path], shluk.Settings(), datetime.now(UTC))))
    return seconds, sum(len(harvest.articles) for harvest in harvests)


def report(data):
    releases = datasets.read_rows(data / "news/aligned/swiss_press.jsonl.gz")
    rows = [{**row, "date": row["date"][:10], "source": "Federal News"} for row in releases]
    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, (suffix, written) in FORMATS.items():
            paths = [Path(scratch) / f"{size}.{suffix}" for size in SIZES]
            for path, size in zip(paths, SIZES, strict=True):
                path.write_bytes(written(rows[:size]))
            reading(paths[0])  # loads the format's libraries
            (small, _), (large, count) = map(reading, paths)
            figures.append((name, f"{small:.2f} s", f"{large:.1f} s", f"{count:,}"))
    return table(("Format", *(f"{size:,} articles" for size in SIZES), "Read of those"), figures)
