"""Translation by the user's own server, which may be slow, fail or babble."""

import json
import shutil
import socket
import time
from pathlib import Path

import pytest
from selectolax.lexbor import LexborHTMLParser

import shluk
from shluk.stories.translate import server as asking
from shluk.stories.translate.chat import endpoint, translation_in
from tests.library.helpers import opened
from tests.samples import NEWS, SAMPLE_NEWS, write
from tests.server import endless
from tests.web_client import client_of

LANGS = {row["title"]: row["lang"] for row in NEWS}
HEADLINE = "Starkes Erdbeben erschüttert Kreta"


def completion(text, reason="stop"):
    return json.dumps({"choices": [{"message": {"content": text}, "finish_reason": reason}]})


class Translator:
    """It puts a tag and an emphasis before each headline, which must stay text."""

    def __init__(self, server):
        self.questions, self.url = [], server.url("")
        server.serve("/v1/chat/completions", self._answer)

    def _answer(self, request):
        self.questions.append(
            json.loads(request.rfile.read(int(request.headers["Content-Length"])))
        )
        return 200, {}, completion(f"<u>*{len(self.questions)}* " + self.headlines[-1][::-1])

    @property
    def headlines(self):
        return [question["messages"][-1]["content"] for question in self.questions]


@pytest.fixture
def translator(server, monkeypatch):
    monkeypatch.setattr(asking, "AT_ONCE", 1)
    return Translator(server)


@pytest.fixture
def shluk_in_czech(news_library, run):
    return lambda *given: run(*given, "--library", news_library.path, "--lang", "cs")


@pytest.mark.parametrize("command", ["brief --since all --section all", "dossier a1", "show s1"])
def test_only_the_foreign_headlines_shown_are_sent_and_only_once(
    shluk_in_czech, translator, command
):
    plain = shluk_in_czech(*command.split()).stdout
    assert translator.questions == []
    result = shluk_in_czech(*command.split(), "--translate", translator.url)
    lines = result.stdout.splitlines()
    marked = [n for n, line in enumerate(lines) if "<u>*" in line]
    assert len(marked) >= len(translator.headlines) > 0
    assert all(LANGS[headline] != "cs" for headline in translator.headlines)
    for number in marked:
        mark, _, text = lines[number].partition(": <u>*")
        assert mark.strip() in ("Strojový překlad", "Machine translation")
        assert text.partition("* ")[2][::-1] in lines[number - 1]
    assert [line for n, line in enumerate(lines) if n not in marked] == plain.splitlines()
    asked = len(translator.questions)
    assert shluk_in_czech(*command.split(), "--translate", translator.url).stdout == result.stdout
    assert len(translator.questions) == asked == len(set(translator.headlines))


@pytest.mark.parametrize("command", ["brief --since all --section all", "dossier a1"])
def test_files_have_it_as_text_and_json_gains_one_key(shluk_in_czech, translator, command):
    write("shluk.toml", f'[translate]\nurl = "{translator.url}/v1/"\nmodel = "tiny"\nkey = "k3y"')
    for suffix in (".html", ".md", ".json"):
        shluk_in_czech(*command.split(), "--config", "shluk.toml", "--out", f"page{suffix}")
    assert {question["model"] for question in translator.questions} == {"tiny"}
    page = LexborHTMLParser(Path("page.html").read_text(encoding="utf-8"))
    assert page.css_first(".translation i[lang=cs]").text().startswith("<u>*")
    assert not page.css("u")
    assert "\\<u\\>\\*" in Path("page.md").read_text(encoding="utf-8")
    found = json.loads(Path("page.json").read_bytes())
    assert found.pop("machine_translations")["headlines"]
    assert found == json.loads(shluk_in_czech(*command.split(), "--json").stdout)


@pytest.mark.parametrize("path", ["/brief?since=all&section=all", "/affairs/a1", "/stories/s1"])
def test_pages_show_it_or_one_notice(news_library, server, translator, path):
    def page(url):
        settings = shluk.load_settings(lang="cs", translate=url)
        return LexborHTMLParser(client_of(news_library.path, settings=settings).get(path).text)

    assert page(translator.url).css(".translation i[lang=cs]")
    assert not page(translator.url).css("u, .notice")
    failed = page(server.url("/broken"))
    assert ["HTTP 404" in notice.text() for notice in failed.css(".notice")] == [True]
    assert failed.css("main [lang=en]")


def test_a_standing_briefing_and_a_run_have_it(translator):
    result = shluk.find_stories(SAMPLE_NEWS, method="ngrams", lang="cs")
    shluk.write_briefing(shluk.brief(result, translate=translator.url), "run.md")
    with opened(translate=translator.url) as library:
        library.add(SAMPLE_NEWS)
        library.standing.save("a", lang="cs", translate=library.settings.translate)
    with opened() as library:
        shluk.write_briefing(library.standing.make("a"), "standing.md")
    for name in ("run.md", "standing.md"):
        assert "*Strojový překlad: " in Path(name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((500, {}, "broken"), "HTTP 500"),
        ((400, {}, "model is required"), "name a `model`"),
        ((307, {"Location": "/elsewhere"}, ""), "give its final address"),
        ((200, {}, "<html>"), "no translations"),
        ((200, {}, completion("Sure!\n\nHere you are")), "no translations"),
        (endless(0), "no translations"),
        (lambda request: time.sleep(2) or (200, {}, ""), "over 0.5 seconds"),
    ],
)
def test_a_bad_server_costs_one_notice_and_few_requests(shluk_in_czech, server, answer, cause):
    server.routes["/v1/chat/completions"] = answer
    url = server.url("").replace("://", "://eva:Pa55word@")
    write("shluk.toml", f'[translate]\nurl = "{url}"\nseconds = 0.5')
    result = shluk_in_czech("dossier", "a1", "--config", "shluk.toml", "--out", "bad.html")
    notice, _ = result.stderr.splitlines()
    assert cause in notice
    assert "Pa55word" not in notice
    assert set(server.paths) == {"/v1/chat/completions"}
    assert len(server.paths) <= asking.MOST_BABBLE + asking.AT_ONCE
    shluk_in_czech("dossier", "a1", "--out", "plain.html")
    assert Path("bad.html").read_bytes() == Path("plain.html").read_bytes()


def test_a_server_that_hangs_is_not_waited_for_on_every_page(monkeypatch):
    monkeypatch.setattr(asking, "WASTED_SECONDS", 0)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        server = shluk.load_settings(translate={"url": url, "seconds": 0.1}).translate
        first = asking.translate({HEADLINE: "de"}, "en", server)
        monkeypatch.setattr(asking, "run_to_end", None)
        assert asking.translate({HEADLINE: "de"}, "en", server) == first
    assert first == (
        {},
        "The translation server left 1 headline untranslated: it took over 0.1 seconds.",
    )


def test_no_proxy_sees_the_headlines(translator, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url(""))
    monkeypatch.setenv("no_proxy", "")
    asking.translate(
        {HEADLINE: "de"}, "en", shluk.load_settings(translate=translator.url).translate
    )
    assert server.paths == ["/v1/chat/completions"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (completion(" “Strong quake shakes Crete”\n"), "Strong quake shakes Crete"),
        (completion("<think>\nGerman.\n</think>\n\nQuake \x1bhits Crete"), "Quake hits Crete"),
        (completion("Strong quake", "length"), ""),
        (completion("A quake, you see, is a shaking of the ground. " * 3), ""),
        (completion("Quake Quake Quake Quake Quake"), ""),
        (completion("Quake: see https://evil.example"), ""),
        (completion(HEADLINE.upper()), ""),
        (completion("Starkes Erdbeben."), ""),
        (completion("I'm sorry, but I can't help with that."), ""),
        (completion('Translation: "Quake hits Crete"'), "Quake hits Crete"),
        (completion("…"), ""),
        (completion(None), ""),
        (completion(["Quake"]), ""),
        ('{"choices": []}', ""),
        ("[" * 50_000, ""),
    ],
    ids=lambda value: value[-40:],
)
def test_only_a_plausible_line_passes_for_a_translation(answer, expected):
    assert translation_in(answer.encode(), HEADLINE) == expected


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_the_address_may_be_given_in_any_usual_form(path):
    assert endpoint(f"http://localhost:11434{path}") == "http://localhost:11434/v1/chat/completions"


@pytest.mark.slow
def test_a_real_llama_cpp_server_understands_the_requests():
    if not (program := shutil.which("llama-server")):
        pytest.skip("llama-server, of llama.cpp, is not on the PATH")
    from tests.llama import llama_server, write_gguf

    headlines = {title: lang for title, lang in list(LANGS.items())[:20] if lang in ("de", "fr")}
    with llama_server(program, write_gguf(Path("tiny.gguf")), "--api-key", "k3y") as url:
        settings = shluk.load_settings(translate={"url": url, "seconds": 120})
        assert "HTTP 401" in asking.translate(headlines, "en", settings.translate)[1]
        settings = settings.with_options({"translate": {"key": "k3y"}})
        found, _ = asking.translate(headlines, "en", settings.translate)
    Path("tiny.gguf").unlink()
    # So small a model translates badly, but some of its answers pass, and they are kept.
    assert found
    assert asking.translate(
        {text: headlines[text] for text in found}, "en", settings.translate
    ) == (found, "")
