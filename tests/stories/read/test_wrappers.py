"""Links that lead through a redirecting service."""

from tests.samples import FILES, articles, gather


def test_wrapped_links_are_credited_to_their_own_sites(model, run):
    said = run("stories", FILES / "alerts.xml").stdout
    assert "3 articles from 3 publishers" in said
    assert "first: post.example.org" in said
    assert gather(FILES / "alerts.xml")[0].articles[0].url == "https://post.example.org/ferry"


def test_any_wrapper_is_learned_from_the_links_that_share_it():
    wrapped = [
        f"https://count.example/go?dest=https%3A%2F%2F{s}.example%2Fa%3Fid%3D1" for s in "xy"
    ]
    unwrapped = "https://z.example/report?from=https://x.example/"
    found = articles("title,url\n" + "\n".join(f"T,{url}" for url in [*wrapped, unwrapped]))
    assert [article.url for article in found] == [
        "https://x.example/a?id=1",
        "https://y.example/a?id=1",
        unwrapped,
    ]


def test_an_address_in_a_referral_is_no_target_and_a_wrapped_wrapper_is_opened():
    unwrapped = [f"https://news.example/a.php?id={n}&utm_source=https://{n}.example/" for n in "12"]
    twice = "https://safe.example/?url=https%3A%2F%2Fcount.example%2Furl%3Fq%3Dhttps%3A%2F%2Fx.example%2Fa"
    found = articles("title,url\n" + "\n".join(f"T,{url}" for url in [*unwrapped, twice]))
    assert [article.url for article in found] == [*unwrapped, "https://x.example/a"]
    assert found[2].source == "x.example"
