"""The default's quality on data that nothing was fitted or tuned to."""

import itertools
import random
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from scipy import stats

import shluk
from benchmarks import datasets
from benchmarks.tables import table
from shluk.arrays import codes
from shluk.research.metrics.gold import cross_language_f1, gold_metrics
from shluk.stories.group.linker.fit import rightly_placed

MEASURES = ("bcubed_f1", "pairwise_f1", "cross_language_f1")
HEADINGS = ("B-cubed F1", "Pairwise F1", "Cross-language F1")
SCORE_BANDS = (0, 0.5, 0.7, 0.9, 1)
FIVE_LANGUAGES = ("cs", "de", "en", "fr", "it")


def result_for(rows, **options):
    """The gold columns never reach shluk."""
    with tempfile.TemporaryDirectory() as scratch:
        path = datasets.write_rows(Path(scratch) / "input.jsonl", datasets.unlabelled(rows))
        return shluk.find_stories(path, **options)


def members(rows, **options):
    """Each row's story and member record by id."""
    found = result_for(rows, **options).stories
    return {m.article.id: (story.id, m) for story in found for m in story.members}


def stories(rows, **options):
    return {id_: story for id_, (story, _) in members(rows, **options).items()}


def scored(rows, found, measures=MEASURES):
    columns = ([row["story"] for row in rows], [found[row["id"]] for row in rows])
    metrics = gold_metrics(*columns, [row["lang"] for row in rows])
    return [metrics[name] for name in measures]


def window_scores(data, **options):
    return np.mean(
        [scored(rows, stories(rows, **options)) for rows in datasets.test_windows(data)], axis=0
    )


def density(data):
    """The shares of B-cubed that remain in denser input, and in thinner."""
    sums = np.zeros(4)
    for rows in datasets.test_windows(data):
        plain, fifth = stories(rows), rows[::5]
        runs = [
            (rows, stories(datasets.at_full_density(data, rows))),
            (rows, plain),
            (fifth, stories(fifth)),
            (fifth, plain),
        ]
        sums += [scored(part, found)[0] for part, found in runs]
    return sums[0] / sums[1], sums[2] / sums[3]


def thesis_setting(data):
    """Pairwise F1 and purity on the stories of four or more, whose number is given."""
    scores = []
    for window in datasets.test_windows(data):
        sizes = Counter(row["story"] for row in window)
        rows = [row for row in window if sizes[row["story"]] >= 4]
        found = stories(rows, stories=len({row["story"] for row in rows}))
        scores.append(scored(rows, found, ("pairwise_f1", "purity")))
    return np.mean(scores, axis=0)


def long_articles(data):
    """B-cubed on ECB+'s test topics, and the share of look-alike pairs that are joined."""
    rows = datasets.ecb(data)
    test, found = datasets.part(rows, "test"), stories(rows)
    alike = [
        found[a["id"]] == found[b["id"]]
        for a in test
        for b in test
        if a["story"] < b["story"] and a["story"].split("-")[0] == b["story"].split("-")[0]
    ]
    return scored(test, found)[0], np.mean(alike)


def translated(rows, test):
    """Cross-language F1 with half of the rows removed, overall and over each language's pairs."""
    kept = random.Random(0).sample(rows, len(rows) // 2)
    found, kept = stories(kept), [row for row in kept if test(row)]
    columns = [row["story"] for row in kept], [found[row["id"]] for row in kept]
    by_language = {
        lang: cross_language_f1(*columns, [row["lang"] == lang for row in kept])
        for lang in sorted({row["lang"] for row in kept})
    }
    return scored(kept, found)[2], by_language


def semeval(data):
    """Pearson's and Spearman's correlation of the linker's pair score with people's, by pairing."""
    from benchmarks.fit_linker import labelled
    from shluk.stories.group.linker.scorer import Linker
    from shluk.stories.group.linker.traits import traits_of
    from shluk.stories.group.plan import shipped_linker

    pairs = [
        p
        for p in datasets.read_rows(data / "news/pairs/semeval2022_task8.jsonl.gz")
        if not p["back_translated"]
    ]
    rows = [
        {
            "id": f"{n}/{side}",
            "story": "-",
            **{key: pair[f"{key}{side}"] for key in ("lang", "title", "text")},
        }
        for n, pair in enumerate(pairs)
        for side in (1, 2)
    ]
    whole, weights = labelled(rows), shipped_linker().arrays
    graph = Linker(traits_of(whole.articles, whole.vectors, weights), weights, "normal").between(
        np.arange(len(rows)), 0
    )
    position = {article.guid: n for n, article in enumerate(whole.articles)}
    scores = [graph[position[f"{n}/1"], position[f"{n}/2"]] for n in range(len(pairs))]
    people = [-pair["overall"] for pair in pairs]
    return len(pairs), stats.pearsonr(scores, people)[0], stats.spearmanr(scores, people)[0]


def calibration(data):
    scores, right = [], []
    for rows in datasets.test_windows(data):
        found = members(rows)
        scores += [found[row["id"]][1].score for row in rows]
        right += list(
            rightly_placed(
                codes(found[row["id"]][0] for row in rows), codes(row["story"] for row in rows)
            )
        )
    scores, right = np.array(scores), np.array(right)
    rows = []
    for low, high in itertools.pairwise(SCORE_BANDS):
        band = (low <= scores) & ((scores < high) | (high == SCORE_BANDS[-1]))
        rows.append((f"{low} to {high}", int(band.sum()), scores[band].mean(), right[band].mean()))
    return rows


def report(data):
    dense, thin = density(data)
    wmt, by_language = translated(
        datasets.translations(data, "wmt_newstest"), lambda row: row["use"] == "test"
    )
    ntrex = translated(
        [row for row in datasets.translations(data, "ntrex") if row["lang"] in FIVE_LANGUAGES], bool
    )[0]
    basil = [
        {**row, "url": ""} for row in datasets.read_rows(data / "news/labelled/basil_en.jsonl")
    ]
    cubed, merged = long_articles(data)
    pairwise, purity = thesis_setting(data)
    count, pearson, spearman = semeval(data)
    undated_basil = [{**row, "date": None} for row in basil]
    windows = zip(HEADINGS, window_scores(data), strict=True)
    figures = {
        **{f"Four windows: {name}": value for name, value in windows},
        "B-cubed kept among all the stream's items of the two days": dense,
        "B-cubed kept by every fifth item, run alone": thin,
        "Stories of four or more, number given: pairwise F1": pairwise,
        "Stories of four or more, number given: purity": purity,
        "ECB+ test topics: B-cubed F1": cubed,
        "ECB+ test topics: look-alike pairs wrongly joined": merged,
        "WMT test concepts: cross-language F1": wmt,
        **{f"WMT, pairs with {lang}": value for lang, value in by_language.items()},
        "NTREX in five languages: cross-language F1": ntrex,
        "BASIL: B-cubed F1": scored(basil, stories(basil))[0],
        "BASIL without dates: B-cubed F1": scored(basil, stories(undated_basil))[0],
        f"SemEval-2022, {count} pairs: Pearson": pearson,
        f"SemEval-2022, {count} pairs: Spearman": spearman,
    }
    headings = ("`score`", "Articles", "Mean score", "Rightly placed")
    return table(("Measure", "shluk"), figures.items()) + "\n" + table(headings, calibration(data))
