"""Two days of invented news, whose every count is known."""

from datetime import UTC, datetime, timedelta

from shluk import Article

END = datetime(2024, 6, 4, 8, tzinfo=UTC)
PAPERS = {"Post": "en", "Times": "en", "Herald": "en", "Bote": "de", "Blatt": "de", "Listy": "cs"}
GROUPS = {"Post": "Left", "Times": "Right", "Herald": "Right"}
# By story: its headline, and each report's publisher and its hours before the end.
REPORTS = {
    "dam": ("Orlik dam bursts and floods Kamyk", "Post 30 Times 9 Herald 8 Bote 7 Blatt 6 Listy 5"),
    "tram": ("Brno tram drivers begin wage walkout", "Post 40 Times 39 Herald 38 Bote 37 Listy 20"),
    "comet": ("Astronomers glimpse <b>comet</b> Zwicky", "Times 4 Herald 3 Bote 2 Blatt 1"),
    "opening": ("=SUM(1) quiz of the week", "Listy 47"),
    "closing": ("Village choir wins prize", "Post 0"),
}


def articles(*stories):
    found = []
    for story in stories or REPORTS:
        headline, reports = REPORTS[story]
        for paper, hours in zip(reports.split()[::2], reports.split()[1::2], strict=True):
            found.append(
                Article(
                    id=f"{story}-{paper}",
                    title=f"{headline} {paper.lower()[:2]}",
                    url=f"https://{paper.lower()}.example/{story}",
                    lang=PAPERS[paper],
                    date=END - timedelta(hours=int(hours)),
                    source=paper,
                    groups=(GROUPS[paper],) if paper in GROUPS else (),
                )
            )
    return found
