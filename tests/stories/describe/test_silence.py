"""Which languages and groups count as silent on a story."""

from shluk import find_stories
from tests.samples import FAST, item, rss, write


def test_only_a_healthy_feed_that_reaches_back_is_silent(server):
    def feed(lang, title, day):
        body = rss(
            item(title, pubDate=f"0{day} Jun 2024 09:00 GMT"), head=f"<language>{lang}</language>"
        )
        return server.serve(f"/{lang}", body)

    addresses = {
        "en": feed("en", "Dam opens", 3),
        "de": feed("de", "Spargel", 2),
        "fr": feed("fr", "Baguette", 4),
        "it": server.url("/gone"),
    }
    outlines = "".join(
        f'<outline text="G{lang}"><outline language="{lang}" xmlUrl="{url}"/></outline>'
        for lang, url in addresses.items()
    )
    (story,) = find_stories(
        write("all.opml", f"<opml><body>{outlines}</body></opml>"),
        method="ngrams",
        allow_private=True,
        fetch=FAST,
        match="DAM",
    ).stories
    assert story.languages.silent == ("de",)
    assert story.languages.unknown == ("fr", "it")
    assert story.groups.counts == {"Gen": 1}
    assert story.groups.silent == ("Gde",)
    assert story.groups.unknown == ("Gfr", "Git")
