"""An experiment's report, as Markdown, CSV and HTML."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from shluk.formats.html import Templates
from shluk.formats.output import write_text
from shluk.formats.serialise import csv_lines, markdown_text
from shluk.research.records import Outcome

LEADING = ("pairwise_f1", "purity", "bcubed_f1", "cross_language_f1", "ami", "seconds")
_SUFFIXES = (".md", ".csv", ".html")
_BAR = 30


def report_paths(out: Path) -> list[Path]:
    stem = out.with_suffix("") if out.suffix.lower() in _SUFFIXES else out
    return [stem.with_name(stem.name + suffix) for suffix in _SUFFIXES]


def write_experiment(outcome: Outcome, out: Path) -> None:
    markdown, table, page = report_paths(out)
    every = list(outcome.rows[0].metrics)
    rows = (
        {"label": r.label, "method": r.method, "strategy": r.strategy, **r.metrics}
        for r in outcome.rows
    )
    write_text(table, csv_lines(["label", "method", "strategy", *every], rows))
    write_text(markdown, (line + "\n" for line in _markdown(outcome, every)))
    write_text(
        page,
        [
            _TEMPLATES.render(
                "experiment_report.html", outcome=outcome, charted=_leading(outcome)[0]
            )
        ],
    )


def table_lines(outcome: Outcome, metrics: Sequence[str] = ()) -> Iterator[str]:
    shown = metrics or _leading(outcome)
    cells = [["run", "method", "strategy", *shown], ["---"] * (3 + len(shown))]
    cells += [
        [markdown_text(r.label), r.method, r.strategy, *(number_text(r.metrics[m]) for m in shown)]
        for r in outcome.rows
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)


def _leading(outcome: Outcome) -> Sequence[str]:
    return LEADING if LEADING[0] in outcome.rows[0].metrics else list(outcome.rows[0].metrics)


def _markdown(outcome: Outcome, every: Sequence[str]) -> Iterator[str]:
    charted = _leading(outcome)[0]
    yield from [
        f"# {markdown_text(outcome.title)}",
        "",
        *table_lines(outcome),
        "",
        f"## {charted}",
        "",
    ]
    yield from (
        f"    {'█' * round(_BAR * (row.metrics[charted] or 0)):{_BAR}} {row.name}"
        for row in outcome.rows
    )
    yield from ["", "## All metrics", "", *table_lines(outcome, every), "", "## Settings", ""]
    yield from (f"    {line}" for line in outcome.config.splitlines())
    for row in outcome.rows:
        for name, clusters in row.clusters.items():
            yield from (
                ["", f"## Clusters: {markdown_text(row.name)}, on {markdown_text(name)}"]
                if clusters
                else []
            )
            for number, items in enumerate(clusters, 1):
                yield from ["", f"### {number}", ""]
                yield from (
                    f"- **{markdown_text(gold)}** {markdown_text(title)}" for title, gold in items
                )


def number_text(value: float | None) -> str:
    return (
        "–"
        if value is None
        else f"{value:.3f}"
        if abs(value) < 100 and isinstance(value, float)
        else f"{value:.0f}"
    )


def metric_lines(metrics: Mapping[str, float | None]) -> Iterator[str]:
    return (f"{name:20} {number_text(value):>10}" for name, value in metrics.items())


_TEMPLATES = Templates(Path(__file__).parent / "templates", [number_text])
