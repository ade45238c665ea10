"""Build the files that the labels refer to, and more to fit on, from clones of their sources.

python -m benchmarks.assemble CLONES DATA

docs/data.md lists the repositories and their commits.
"""

import base64
import csv
import hashlib
import html
import io
import json
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache, partial
from pathlib import Path
from xml.etree import ElementTree

from benchmarks import datasets

EDITIONS = {"de": "de", "fr": "fr", "gb": "en", "us": "en", "pl": "pl"}
STREAM_DAYS = {
    *(f"2024-10-{day:02}" for day in range(14, 28)),
    *(f"2024-11-{day:02}" for day in range(1, 23)),
}
NEWS_API_EDITIONS = {"de": "de", "fr": "fr", "gb": "en", "it": "it", "us": "en"}
GOOGLE_LINK = "https://news.google.com/rss/articles/"
FIVE = ("cs", "en", "de", "fr", "es")
WMT_SETS = {
    "news-test2008": FIVE,
    "newstest2009": (*FIVE, "it"),
    "newssyscomb2009": (*FIVE, "it"),
    "newstest2010": FIVE,
    "newstest2011": FIVE,
    "newstest2012": FIVE,
    "newstest2013": FIVE,
}
NTREX_FILES = {
    "cs": "ref.ces",
    "en": "src.eng",
    "de": "ref.deu",
    "fr": "ref.fra",
    "it": "ref.ita",
    "es": "ref.spa",
    "pl": "ref.pol",
    "sk": "ref.slk",
    "uk": "ref.ukr",
    "ru": "ref.rus",
    "ar": "ref.arb",
    "zh": "ref.zho-CN",
}
# Patterns and replacements that take the spaces out again between ECB+'s tokens.
SPACING = (
    (r" ([.,;:!?%)\]”])", r"\1"),
    (r"([(\[$£€#“]) ", r"\1"),
    (r" (['’]) (s|t|re|ve|ll)\b", r"\1\2"),
    (r"(?<=\d), (?=\d{3}\b)", ","),
    (r"(?<=\d): (?=\d\d\b)", ":"),
    (r'" (.*?) "', r'"\1"'),
    (r'^" ', '"'),
)


def git(clone, *arguments):
    return subprocess.check_output(["git", "-C", clone, *arguments]).decode()


def front_pages(clone, pattern, editions):
    """The language and text of every version of the editions' files, oldest first."""
    paths = {pattern.format(edition): lang for edition, lang in editions.items()}
    options = ("--reverse", "--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AM")
    for change in git(clone, "log", *options, "--", *paths).splitlines():
        *_, blob, _, path = change.split()
        yield paths[path], git(clone, "cat-file", "blob", blob)


def headline_id(url):
    return hashlib.sha256(url.encode()).hexdigest()[:12]


def headlines(clone):
    """Each address as it first appeared, if it was published on one of the stream's days."""
    first = {}
    for lang, page in front_pages(clone, "data/{}.csv", EDITIONS):
        # The files do not quote, so csv drops a field's opening quotation marks, and runs on into
        # the next row if they never close. The labelled stream was read in the same way.
        for row in csv.DictReader(io.StringIO(page, newline=""), delimiter="\t", restval=""):
            if re.fullmatch(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", row.get("publish_date", "")):
                first.setdefault(row["url"], headline(row, lang))
    return in_order(row for row in first.values() if row["date"][:10] in STREAM_DAYS)


def in_order(rows):
    return sorted(rows, key=lambda row: (row["date"], row["id"]))


def headline(row, lang):
    return {
        "id": headline_id(row["url"]),
        "lang": lang,
        "date": row["publish_date"].replace(" ", "T") + "Z",
        "title": row["title"].removesuffix(f" - {row['source']}"),
        "text": "" if row["description"] == "None" else row["description"],
        "url": row["url"],
        "source": row["source"],
    }


def top_headlines(clone, first_day, last_day):
    return in_order(
        row for row in _all_top_headlines(clone) if first_day <= row["date"][:10] <= last_day
    )


@cache
def _all_top_headlines(clone):
    """Each address as it first appeared in NewsAPI's answers. Some of those are errors, or empty."""
    first = {}
    for lang, page in front_pages(clone, "{}/data.json", NEWS_API_EDITIONS):
        for article in json.loads(page.strip() or "{}").get("articles", []):
            row = top_headline(article, lang)
            first.setdefault(row["url"], row)
    return list(first.values())


def top_headline(article, lang):
    """Every title ends in its publisher, whom Google News also gives as the author."""
    title, url = article["title"] or "", behind_google(article["url"])
    is_from_google = article["url"].startswith(GOOGLE_LINK) and article["author"]
    source = article["author"] if is_from_google else title.rpartition(" - ")[2]
    return {
        "id": headline_id(url),
        "lang": lang,
        "date": article["publishedAt"],
        "title": title.removesuffix(f" - {source}").strip(),
        "text": " ".join((article["description"] or "").split()),
        "url": url,
        "source": source,
    }


def behind_google(url):
    """Such a link is a protocol buffer in base64, whose second field is the address or a video's id."""
    if not url.startswith(GOOGLE_LINK):
        return url
    message = base64.urlsafe_b64decode(url.removeprefix(GOOGLE_LINK).partition("?")[0] + "==")
    # The field's length has seven bits in each of one or two bytes.
    start, length = (
        (4, message[3]) if message[3] < 128 else (5, message[3] - 128 + 128 * message[4])
    )
    target = message[start : start + length]
    return target.decode() if target.startswith(b"http") else url


def wmt(clone):
    rows = []
    for name, langs in WMT_SETS.items():
        versions = {lang: wmt_articles(wmt_file(clone, name, lang)) for lang in langs}
        rows += [
            {"concept": f"wmt{name[-4:]}:{docid}", "lang": lang, **versions[lang][docid]}
            for docid in versions["en"]
            for lang in langs
        ]
    return rows


def wmt_file(clone, name, lang):
    """Some releases of these sets call Czech cz."""
    codes = ("cs", "cz") if lang == "cs" else (lang,)
    paths = [clone / f"dev/{name}-{side}.{code}.sgm" for side in ("src", "ref") for code in codes]
    return next((path for path in paths if path.is_file()), paths[0])


def wmt_articles(path):
    """Title and text by document id. The files are SGML, which an XML parser need not accept."""
    articles, sgml = {}, path.read_text(encoding="utf-8")
    for docid, body in re.findall(r'<doc [^>]*?docid="(.*?)".*?>(.*?)</doc>', sgml, re.DOTALL):
        paragraphs = [found for part in body.split("<p>") if (found := segments(part))]
        title = paragraphs[0].pop(0)
        text = "\n".join(" ".join(paragraph) for paragraph in paragraphs if paragraph)
        articles[docid] = {"title": title, "text": text}
    return articles


def segments(sgml):
    found = re.findall(r"<seg .*?>(.*?)</seg>", sgml, re.DOTALL)
    return [" ".join(html.unescape(segment).split()) for segment in found if segment.strip()]


def ntrex(clone):
    docids = lines(clone / "DOCUMENT_IDS.tsv")
    sentences = {docid: defaultdict(list) for docid in docids}
    for lang, name in NTREX_FILES.items():
        translated = lines(clone / f"NTREX-128/newstest2019-{name}.txt")
        for docid, sentence in zip(docids, translated, strict=True):
            sentences[docid][lang].append(sentence)
    return [
        {
            "concept": f"ntrex:{docid}",
            "lang": lang,
            "title": title,
            "text": ("" if lang == "zh" else " ").join(rest),
        }
        for docid, versions in sentences.items()
        for lang, (title, *rest) in versions.items()
    ]


def lines(path):
    with path.open(encoding="utf-8-sig") as file:
        return [line.strip() for line in file]


def ecb(clone):
    def order(path):
        topic, number = re.findall(r"\d+", path.stem)
        return int(topic), path.stem.endswith("plus"), int(number)

    return [ecb_article(path) for path in sorted(clone.glob("ECB+/*/*.xml"), key=order)]


def ecb_article(path):
    tokens = defaultdict(list)
    for token in ElementTree.parse(path).iter("token"):
        tokens[token.get("sentence")] += (token.text or "").split()
    sentences = [rejoined(words) for words in tokens.values()]
    topic, kind = re.fullmatch(r"(\d+)_\d+(\w+)", path.stem).groups()
    title = ""
    if kind == "ecbplus":  # these open with their address and their title
        _, title, *sentences = sentences
    text = " ".join(sentences) or title
    return {"id": path.stem, "lang": "en", "title": title, "text": text, "story": f"{topic}-{kind}"}


def rejoined(words):
    sentence = " ".join(words)
    for pattern, replacement in SPACING:
        sentence = re.sub(pattern, replacement, sentence)
    return sentence


def checksum(rows):
    """Blind to spaces, because ECB+'s tokens do not say where those stood."""
    text = json.dumps(rows, ensure_ascii=False, sort_keys=True).replace(" ", "")
    return f"{len(rows)} rows, {hashlib.sha256(text.encode()).hexdigest()[:12]}"


# Each file's clone, its converter, and the checksum of the rows behind the published figures.
FILES = {
    "news/stream/headlines.jsonl.gz": (
        "world-headlines.github.io",
        headlines,
        "54301 rows, 203652cb40c2",
    ),
    "news/more/headlines_2023.jsonl.gz": (
        "news-api",
        partial(top_headlines, first_day="2023-03-14", last_day="2023-05-31"),
        "49034 rows, 0eaa4f089cc6",
    ),
    "news/fortnight/headlines.jsonl.gz": (
        "news-api",
        partial(top_headlines, first_day="2023-10-02", last_day="2023-10-15"),
        "6902 rows, a5e3adbb2ed4",
    ),
    "news/aligned/wmt_newstest.jsonl.gz": ("Seq2seq", wmt, "3166 rows, c6a93f0e7b1f"),
    "news/aligned/ntrex.jsonl.gz": ("NTREX", ntrex, "1476 rows, aa1cecaf2fe5"),
    "news/labelled/ecbplus_en.jsonl": ("ECB-parser", ecb, "982 rows, 504089f87488"),
}


def labelled_ids():
    """By what they measure, the ids of the labelled headlines."""

    def ids_in(*paths):
        texts = (path.read_text(encoding="utf-8") for path in paths)
        return {id_ for text in texts for id_ in re.findall(r"\b[0-9a-f]{12}\b", text)}

    labels = datasets.LABELS
    scoring = ids_in(*(labels / f"{name}.txt" for name in datasets.SCORING_WINDOWS))
    return {
        "the scoring windows": scoring,
        "the other windows of 2023 and 2024": ids_in(*labels.glob("202[34]-*.txt")) - scoring,
        "the fortnights' affairs": ids_in(*labels.glob("fortnights/*.tsv")),
    }


def main(clones, data):
    """A file is left out if its clone is missing, since the headline figures need only the first."""
    if not any((clones / clone).is_dir() for clone, _, _ in FILES.values()):
        sys.exit(f"{clones} has none of the clones that docs/data.md lists.")
    present = set()
    for name, (clone, convert, expected) in FILES.items():
        if not (clones / clone).is_dir():
            print(f"{name}: not built, since {clones} lacks the clone {clone}")
            continue
        rows = convert(clones / clone)
        (data / name).parent.mkdir(parents=True, exist_ok=True)
        datasets.write_rows(data / name, rows)
        present.update(row.get("id") for row in rows)
        found = checksum(rows)
        verdict = "as expected" if found == expected else f"but expected {expected}"
        print(f"{name}: {found}, {verdict}")
    for title, ids in labelled_ids().items():
        print(f"Found {len(ids & present)} of the {len(ids)} headlines of {title}.")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
