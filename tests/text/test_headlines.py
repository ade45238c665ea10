"""A headline loses what is no part of the news, and nothing else."""

import pytest

from shluk import Article

NEWS = "Dam bursts near Kamyk"


@pytest.mark.parametrize(
    "title",
    [
        *("LIVE: {}", "Live updates: {}", "WATCH LIVE: {}", "DIRECT. {}", "EN DIRECT - {}"),
        *(
            "VIDÉO. {}",
            "ŽIVĚ: {}",
            "[VIDEO] {}",
            "Kamyk floods live: {}",
            "En direct, {}",
            "{}: Live Updates",
            "Flut-Liveblog: ++ {} ++",
        ),
        *(
            "+++ 09:30 {} +++",
            "+++ Flut-News +++: {}",
            "{} - Morning Ledger",
            "{} | Morning Ledger",
        ),
        *("{} - ledger.cz", "{} | World | Ledger", "{} – live"),
        *("{} – as it happened", "{} – UK politics live", "{} [WIDEO]", "LIVE: {} - Ledger"),
    ],
)
def test_a_mark_of_format_or_publisher_goes(title):
    assert Article(title=title.format(NEWS), source="The Morning Ledger").headline == NEWS


@pytest.mark.parametrize(
    "title",
    [
        f"{NEWS} - police",
        f"{NEWS} – report",
        f"Opinion | {NEWS}",
        f"Novak: {NEWS}",
        "Live music returns to Brno",
        f"{NEWS} | 40 dead",
        f"{NEWS} | Rescue under way",
        f"{NEWS} - Morning Ledger editor resigns",
        "Doctors say he has months to live: Novak's family pleads",
        "Sudan evacuation latest: British rescue mission stalls",
        "Czech floods live: death toll rises to nine",
        "Sparta Prague - Lyon",
        "C++ turns forty",
        "Video: Ledger",
        "Floods | Ledger",
    ],
)
def test_what_says_something_stays(title):
    assert Article(title=title, source="The Morning Ledger").headline == title


def test_a_publisher_that_goes_by_its_address_is_known_too():
    assert Article(title=f"{NEWS} - Morning Ledger", source="morningledger.com").headline == NEWS
