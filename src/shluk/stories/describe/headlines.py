"""The headline that names a story in each language: a central one, and not overtaken by later ones."""

from collections.abc import Sequence

from shluk.stories.describe.candidates import Candidate

# The latest article's lead over the earliest, in units of centrality.
RECENCY_BONUS = 0.02


def headlines_of(candidates: Sequence[Candidate]) -> dict[str, str]:
    """By language, the most central headline of the story's later half, if it has one there.

    `candidates` are in order of time.
    """
    dated = sum(bool(candidate.article.date) for candidate in candidates)
    least_central = min(candidate.centrality for candidate in candidates)

    def merit(position: int) -> tuple[bool, bool, float]:
        candidate = candidates[position]
        lateness = position / dated if candidate.article.date else 0.0
        # The least central article is the likeliest outlier, and no better for being late.
        is_outlier = len(candidates) > 2 and candidate.centrality == least_central
        is_late = 2 * position >= dated - 1 and not is_outlier
        value = round(candidate.centrality, 3) + RECENCY_BONUS * lateness
        return bool(candidate.article.title), is_late, value

    headlines: dict[str, str] = {}
    for position in sorted(range(len(candidates)), key=merit, reverse=True):
        article = candidates[position].article
        headlines.setdefault(article.lang, article.headline)
    return headlines
