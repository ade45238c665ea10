"""How well a grouping agrees with gold labels."""

from collections.abc import Hashable, Sequence

import numpy as np

from shluk.arrays import Array, codes

Labels = Sequence[Hashable] | Array


def gold_metrics(
    gold: Labels, found: Labels, langs: Labels | None = None, beta: float = 1.0
) -> dict[str, float | None]:
    """Every measure that needs gold. Cross-language F1 is None where no pair crosses languages."""
    from sklearn import metrics

    truth, groups = codes(gold), codes(found)
    cells = codes(zip(truth, groups, strict=True))
    tp = _pairs(cells)
    fp, fn = _pairs(groups) - tp, _pairs(truth) - tp
    every = len(truth) * (len(truth) - 1) // 2
    precision, recall = _share(tp, tp + fp), _share(tp, tp + fn)
    overlap = np.bincount(cells)[cells]
    cubed_precision, cubed_recall = (
        float(np.mean(overlap / np.bincount(labels)[labels])) for labels in (groups, truth)
    )
    largest = np.zeros(groups.max() + 1)
    np.maximum.at(largest, groups, overlap)
    return {
        "items": len(truth),
        "groups": int(groups.max()) + 1,
        "gold_groups": int(truth.max()) + 1,
        "bcubed_precision": cubed_precision,
        "bcubed_recall": cubed_recall,
        "bcubed_f1": _f_score(cubed_precision, cubed_recall),
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": every - tp - fp - fn,
        "pairwise_precision": precision,
        "pairwise_recall": recall,
        "pairwise_f1": _f_score(precision, recall),
        "pairwise_fbeta": _f_score(precision, recall, beta),
        "cross_language_f1": None if langs is None else cross_language_f1(truth, groups, langs),
        "purity": float(largest.sum() / len(truth)),
        "rand": _share(every - fp - fn, every),
        "v_measure": float(metrics.v_measure_score(truth, groups)),
        "nmi": float(metrics.normalized_mutual_info_score(truth, groups)),
        "ami": float(metrics.adjusted_mutual_info_score(truth, groups)),
    }


def cross_language_f1(gold: Labels, found: Labels, langs: Labels) -> float | None:
    """Pairwise F1 over the pairs whose languages differ."""

    def crossing(*columns: Labels) -> int:
        together = _pairs(codes(zip(*columns, strict=True)))
        return together - _pairs(codes(zip(*columns, langs, strict=True)))

    claimed = crossing(gold) + crossing(found)
    return 2 * crossing(gold, found) / claimed if claimed else None


def _pairs(labels: Array) -> int:
    sizes = np.bincount(labels)
    return int((sizes * (sizes - 1) // 2).sum())


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0


def _f_score(precision: float, recall: float, beta: float = 1.0) -> float:
    weighted = beta**2 * precision + recall
    return (1 + beta**2) * precision * recall / weighted if weighted else 0.0
