"""How well a grouping agrees with gold labels."""

from collections.abc import Hashable, Sequence

import numpy as np

from shluk.arrays import Array, codes

Labels = Sequence[Hashable] | Array


def gold_metrics(
    gold: Labels, predicted: Labels, langs: Labels | None = None, beta: float = 1.0
) -> dict[str, float | None]:
    """Every measure that needs gold. Cross-language F1 is None where no pair crosses languages."""
    from sklearn import metrics

    truth, groups = codes(gold), codes(predicted)
    # Each item's cell in the contingency table.
    cells = codes(zip(truth, groups, strict=True))
    tp = _pairs(cells)
    fp = _pairs(groups) - tp
    fn = _pairs(truth) - tp
    all_pairs = len(truth) * (len(truth) - 1) // 2
    precision = _share(tp, tp + fp)
    recall = _share(tp, tp + fn)
    overlap = _sizes_by_item(cells)
    bcubed_precision = float(np.mean(overlap / _sizes_by_item(groups)))
    bcubed_recall = float(np.mean(overlap / _sizes_by_item(truth)))
    largest_overlaps = np.zeros(groups.max() + 1)
    np.maximum.at(largest_overlaps, groups, overlap)
    return {
        "items": len(truth),
        "groups": int(groups.max()) + 1,
        "gold_groups": int(truth.max()) + 1,
        "bcubed_precision": bcubed_precision,
        "bcubed_recall": bcubed_recall,
        "bcubed_f1": _f_score(bcubed_precision, bcubed_recall),
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": all_pairs - tp - fp - fn,
        "pairwise_precision": precision,
        "pairwise_recall": recall,
        "pairwise_f1": _f_score(precision, recall),
        "pairwise_fbeta": _f_score(precision, recall, beta),
        "cross_language_f1": None if langs is None else cross_language_f1(truth, groups, langs),
        "purity": float(largest_overlaps.sum() / len(truth)),
        "rand": _share(all_pairs - fp - fn, all_pairs),
        "v_measure": float(metrics.v_measure_score(truth, groups)),
        "nmi": float(metrics.normalized_mutual_info_score(truth, groups)),
        "ami": float(metrics.adjusted_mutual_info_score(truth, groups)),
    }


def cross_language_f1(gold: Labels, predicted: Labels, langs: Labels) -> float | None:
    """Pairwise F1 over the pairs whose languages differ."""

    def crossing_pairs(*columns: Labels) -> int:
        """How many pairs agree in all these columns, but not in language."""
        together = _pairs(codes(zip(*columns, strict=True)))
        return together - _pairs(codes(zip(*columns, langs, strict=True)))

    total = crossing_pairs(gold) + crossing_pairs(predicted)
    return 2 * crossing_pairs(gold, predicted) / total if total else None


def _sizes_by_item(labels: Array) -> Array:
    """For each item, the size of its group."""
    return np.bincount(labels)[labels]


def _pairs(labels: Array) -> int:
    """How many pairs of items share a label."""
    sizes = np.bincount(labels)
    return int((sizes * (sizes - 1) // 2).sum())


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 1.0


def _f_score(precision: float, recall: float, beta: float = 1.0) -> float:
    weighted = beta**2 * precision + recall
    return (1 + beta**2) * precision * recall / weighted if weighted else 0.0
