"""An invented day with news of every section, in three languages."""

from datetime import UTC, datetime, timedelta

from shluk import Article

START = datetime(2024, 6, 4, 5, tzinfo=UTC)
# By story: its reports in order of time, each as its language and its headline.
REPORTS = {
    "quake": """
        en How to help victims of the Crete earthquake
        en Strong earthquake on Crete kills 12 people
        de Starkes Erdbeben auf Kreta: Mindestens 12 Tote
        fr Un puissant séisme fait au moins 20 morts en Crète
        en What caused the earthquake on Crete? All you need to know
        de Zahl der Toten nach Erdbeben auf Kreta steigt auf 40
        en LIVE: Strong earthquake on Crete kills 40 people
        fr Séisme en Crète : le bilan monte à 40 morts
    """,
    "cabinet": """
        de Sachsens Ministerpräsidentin tritt nach Streit in der Koalition zurück
        de Koalitionsstreit: Ministerpräsidentin von Sachsen erklärt ihren Rücktritt
        de Regierungskrise in Sachsen: Ministerpräsidentin tritt zurück
        de Sachsen: Ministerpräsidentin kündigt nach Koalitionsbruch Rücktritt an
    """,
    "arrest": """
        fr Un homme soupçonné de trois meurtres arrêté par la police à Lyon
        fr Lyon : la police interpelle le suspect d'un triple meurtre
        fr Triple meurtre : le principal suspect a été arrêté à Lyon
    """,
    "rates": """
        en Central bank of Norway raises interest rates to fight inflation
        de Norwegens Zentralbank erhöht den Leitzins wegen hoher Inflation
    """,
    "final": """
        en Sparta beat Lyon 2-1 to reach Europa League semi-final
        de Europa League: Sparta besiegt Lyon 2:1 und steht im Halbfinale
        en Europa League: late goal sends Sparta past Lyon into the semi-final
    """,
    "album": "en Pop singer announces new album and world concert tour",
    "stars": """
        en Daily horoscope: what the stars hold for your zodiac sign today
        de Tageshoroskop: Das sagen die Sterne heute für Ihr Sternzeichen
        fr Horoscope du jour : les prévisions pour tous les signes du zodiaque
    """,
}


def articles(*stories):
    """Each comes from a publisher of its own, an hour after the one before it."""
    found = []
    for story in stories or REPORTS:
        for hour, report in enumerate(REPORTS[story].strip().splitlines()):
            lang, title = report.split(maxsplit=1)
            source, date = f"Paper {lang}{hour}", START + timedelta(hours=hour)
            url = f"https://{lang}{hour}.example/{story}"
            found.append(Article(f"{story}-{hour}", title, "", url, lang, date, source=source))
    return found


def story_of(line):
    return line.member.article.id.partition("-")[0]


def heads(items):
    return [story_of(item.links[0]) for item in items]
