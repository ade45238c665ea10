"""The converters, on invented samples in the layouts of the public repositories."""

import base64
import json
import shutil
import subprocess

import pytest

from benchmarks import assemble, datasets
from shluk.encode.prepare import REVISIONS
from tests.conftest import lacking

HEADER = "country_code\turl\ttitle\tdescription\timage_url\tpublish_date\tsource\n"
SGML = """<srcset setid="sample" srclang="any">
<doc docid="post/1" genre="news" origlang="cz">
<h1>
<seg id="1"> Bridge opens in {lang} </seg>
</h1>
<p>
<seg id="2"> Smith & Sons built  it. </seg>
<seg id="3">It is long.</seg>
</p>
<p>
<seg id="4">Trams follow.</seg>
</p>
</doc>
</srcset>
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def item(name, title, lead="None", date="2024-10-14 08:00:00"):
    return f"xx\thttps://example.org/{name}\t{title} - Post - Daily\t{lead}\tNone\t{date}\tPost - Daily"


def commit(clone, **editions):
    for edition, items in editions.items():
        write(clone / f"data/{edition}.csv", HEADER + "\n".join(items))
    commit_all(clone)


def through_google(target):
    length = bytes(
        [len(target)] if len(target) < 128 else [len(target) % 128 + 128, len(target) // 128]
    )
    message = b'\x08\x13"' + length + target.encode() + b"\xd2\x01\x00"
    return f"{assemble.GOOGLE_LINK}{base64.urlsafe_b64encode(message).decode().rstrip('=')}?oc=5"


def answer(title, url, date, author=None, description=None):
    fields = {"title": title, "url": url, "author": author, "description": description}
    return json.dumps({"articles": [{**fields, "publishedAt": f"{date}T08:00:00Z"}]})


def commit_all(clone):
    if not shutil.which("git"):
        lacking("git is not installed")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Update"]):
        subprocess.run(["git", "-C", clone, *author, *arguments], check=True, capture_output=True)


def ecb_document(*sentences):
    tokens = [
        f'<token sentence="{number}">{word}</token>'
        for number, sentence in enumerate(sentences)
        for word in sentence.split()
    ]
    return f"<Document>{''.join(tokens)}<Markables/></Document>"


@pytest.fixture
def clones(tmp_path):
    root = tmp_path / "clones"
    commit(
        root / "world-headlines.github.io",
        gb=[item("bridge", "Bridge opens", "It is long.", "2024-11-22 23:59:59"), "a broken line"],
        de=[item("gap", "Lücke", date="2024-10-30 08:00:00")],
    )
    commit(
        root / "world-headlines.github.io",
        gb=[item("bridge", "Bridge has opened")],
        pl=[item("most", '"Nowy" most')],
    )
    link = through_google("https://example.org/bruecke")
    write(
        root / "news-api/de/data.json",
        answer("Brücke offen - TP - Tagespost", link, "2023-05-31", "TP - Tagespost"),
    )
    write(
        root / "news-api/us/data.json",
        answer("A - B tie - Post", "https://example.org/tie", "2023-10-02", "Staff", "Two\ngoals."),
    )
    commit_all(root / "news-api")
    write(root / "news-api/de/data.json", answer("Später - TP", link, "2023-05-31", "TP"))
    write(root / "news-api/us/data.json", '{"status": "error"}')
    commit_all(root / "news-api")
    for name, langs in assemble.WMT_SETS.items():
        for lang in langs:
            ending = "ref.cz" if lang == "cs" else f"src.{lang}"
            write(root / f"Seq2seq/dev/{name}-{ending}.sgm", SGML.format(lang=lang))
    write(root / "NTREX/DOCUMENT_IDS.tsv", "post.2\npost.2\npost.2\npost.1\n")
    for lang, name in assemble.NTREX_FILES.items():
        write(root / f"NTREX/NTREX-128/newstest2019-{name}.txt", f"{lang}\nOne.\nTwo.\nOther\n")
    write(root / "ECB-parser/ECB+/10/10_1ecb.xml", ecb_document("A mill burned ."))
    write(root / "ECB-parser/ECB+/2/2_10ecb.xml", ecb_document("A barn burned ."))
    write(
        root / "ECB-parser/ECB+/2/2_1ecbplus.xml",
        ecb_document(
            "http : / / example . org", "Barn burns", '" It ’ s gone , " he said ( twice ) .'
        ),
    )
    return root


def test_headlines_are_first_versions_on_the_stream_days(clones):
    most, bridge = assemble.headlines(clones / "world-headlines.github.io")
    assert bridge == {
        "id": "c9a3f6adab68",
        "lang": "en",
        "date": "2024-11-22T23:59:59Z",
        "title": "Bridge opens",
        "text": "It is long.",
        "url": "https://example.org/bridge",
        "source": "Post - Daily",
    }
    assert most["title"] == "Nowy most"
    assert most["text"] == ""


def test_top_headlines_lose_their_publisher_and_their_wrapper(clones):
    rows = assemble.top_headlines(clones / "news-api", "2023-05-31", "2023-10-02")
    assert [[row[key] for key in ("lang", "title", "text", "url", "source")] for row in rows] == [
        ["de", "Brücke offen", "", "https://example.org/bruecke", "TP - Tagespost"],
        ["en", "A - B tie", "Two goals.", "https://example.org/tie", "Post"],
    ]


@pytest.mark.parametrize("length", [30, 127, 128, 300])
def test_an_address_of_any_length_comes_out_of_its_wrapper(length):
    target = "https://example.org/".ljust(length, "a")
    assert assemble.behind_google(through_google(target)) == target


def test_a_link_to_a_video_stays_wrapped():
    assert assemble.behind_google(through_google("a1b2c3")) == through_google("a1b2c3")


def test_wmt_keeps_paragraphs(clones):
    assert assemble.wmt(clones / "Seq2seq")[0] == {
        "concept": "wmt2008:post/1",
        "lang": "cs",
        "title": "Bridge opens in cs",
        "text": "Smith & Sons built it. It is long.\nTrams follow.",
    }


def test_ntrex_joins_the_lines_of_a_document(clones):
    rows = assemble.ntrex(clones / "NTREX")
    assert len(rows) == 24
    assert rows[0] == {"concept": "ntrex:post.2", "lang": "cs", "title": "cs", "text": "One. Two."}
    assert rows[11]["text"] == "One.Two."


def test_ecb_drops_the_address_and_rejoins_tokens(clones):
    rows = assemble.ecb(clones / "ECB-parser")
    assert [row["story"] for row in rows] == ["2-ecb", "2-ecbplus", "10-ecb"]
    assert [row["title"] for row in rows] == ["", "Barn burns", ""]
    assert rows[1]["text"] == '"It’s gone," he said (twice).'


def test_the_folder_is_what_datasets_reads(clones, tmp_path, capsys):
    built = tmp_path / "built"
    assemble.main(clones, built)
    assert len(datasets.stream(built)) == 2
    assert len(datasets.translations(built, "wmt_newstest")) == 37
    assert len(datasets.translations(built, "ntrex")) == 24
    assert len(datasets.ecb(built)) == 3
    report = capsys.readouterr().out
    assert report.count("but expected") == 6
    assert "Found 0 of the 4400 headlines of the scoring windows." in report
    assert len(datasets.more(built, "headlines_2023")) == 1


def test_missing_clones_are_named(tmp_path, capsys):
    with pytest.raises(SystemExit, match="none of the clones"):
        assemble.main(tmp_path, tmp_path / "built")
    commit(tmp_path / "world-headlines.github.io", gb=[item("bridge", "Bridge opens")])
    assemble.main(tmp_path, tmp_path / "built")
    assert "lacks the clone NTREX" in capsys.readouterr().out
    assert len(datasets.stream(tmp_path / "built")) == 1


def test_benchmarks_use_the_revision_that_shluk_downloads():
    assert REVISIONS[datasets.ENCODER] == datasets.REVISION


@pytest.mark.slow
def test_the_real_stream_follows_the_same_rules(data):
    rows = datasets.stream(data)
    assert all(row["id"] == assemble.headline_id(row["url"]) for row in rows)
    assert {row["date"][:10] for row in rows} == assemble.STREAM_DAYS


@pytest.mark.slow
def test_the_checksums_are_of_the_real_data_which_has_every_labelled_headline(data):
    present = set()
    for name in (name for name in assemble.FILES if "headlines" in name):
        rows = datasets.read_rows(data / name)
        assert assemble.checksum(rows) == assemble.FILES[name][-1], name
        present.update(row.get("id") for row in rows)
    assert set().union(*assemble.labelled_ids().values()) <= present
