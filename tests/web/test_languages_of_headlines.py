"""Every headline in HTML says its language, so that a browser can translate it."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.samples import NEWS
from tests.web_client import client_of

LANGS = {row["title"]: row["lang"] for row in NEWS}
PAGES = [
    "/?since=all",
    "/?since=all&view=stories",
    "/brief?since=all&section=all",
    "/blind-spots?since=all",
    "/search?q=Crete",
    "/publishers?since=all&name=Morning+Ledger",
    "/stories/s1",
    "/affairs/a1",
    "/dossier?q=s2",
    "/export/briefing.html?since=all",
    "/export/dossier.html?q=a1",
    "/export/stories.html?since=all",
]


def language_at(node):
    return node.attributes.get("lang") or language_at(node.parent)


@pytest.mark.parametrize("read", ["cs", "it"])
def test_each_headline_lies_in_an_element_of_its_language(news_library, read):
    client, seen = client_of(news_library.path), 0
    client.post("/reading", data={"read": read})
    for path in PAGES:
        page = LexborHTMLParser(client.get(path).text)
        for node in page.body.traverse():
            text = node.text(deep=False)
            for headline in (headline for headline in LANGS if headline in text):
                assert language_at(node) == LANGS[headline], (path, node.html)
                seen += 1
    assert seen > 200
