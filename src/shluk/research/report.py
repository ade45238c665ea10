"""An experiment's report, as Markdown, CSV and HTML."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from shluk.formats.write.html import Templates
from shluk.formats.write.output import write_file
from shluk.formats.write.serialise import csv_lines, markdown_text
from shluk.research.records import ExperimentResult, RunScore

LEADING = ("pairwise_f1", "purity", "bcubed_f1", "cross_language_f1", "ami", "seconds")
_SUFFIXES = (".md", ".csv", ".html")
# The width of the bar for a score of 1.
_BAR_CHARACTERS = 30
# From here on a number is shown without decimals.
_LARGE = 100


def report_paths(out: Path) -> list[Path]:
    stem = out.with_suffix("") if out.suffix.lower() in _SUFFIXES else out
    return [stem.with_name(stem.name + suffix) for suffix in _SUFFIXES]


def write_experiment(outcome: ExperimentResult, out: Path) -> None:
    markdown_path, csv_path, html_path = report_paths(out)
    csv_rows = (
        {"label": row.label, "method": row.method, "strategy": row.strategy, **row.metrics}
        for row in outcome.rows
    )
    write_file(
        csv_path, csv_lines(["label", "method", "strategy", *_all_metrics(outcome)], csv_rows)
    )
    write_file(markdown_path, (line + "\n" for line in _markdown(outcome)))
    charted = _leading_metrics(outcome)[0]
    page = _TEMPLATES.render("experiment_report.html", outcome=outcome, charted=charted)
    write_file(html_path, [page])


def table_lines(outcome: ExperimentResult, metrics: Sequence[str] = ()) -> Iterator[str]:
    """A Markdown table of the runs, with these metrics or else the leading ones."""
    shown = metrics or _leading_metrics(outcome)
    header = ["run", "method", "strategy", *shown]
    table = [header, ["---"] * len(header)]
    for row in outcome.rows:
        numbers = [number_text(row.metrics[metric]) for metric in shown]
        table.append([markdown_text(row.label), row.method, row.strategy, *numbers])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return ("| " + " | ".join(map(str.ljust, cells, widths)) + " |" for cells in table)


def _all_metrics(outcome: ExperimentResult) -> list[str]:
    return list(outcome.rows[0].metrics)


def _leading_metrics(outcome: ExperimentResult) -> Sequence[str]:
    """The metrics to show first. A retrieval experiment has only a few, of its own."""
    metrics = _all_metrics(outcome)
    return LEADING if LEADING[0] in metrics else metrics


def _markdown(outcome: ExperimentResult) -> Iterator[str]:
    yield from [f"# {markdown_text(outcome.title)}", ""]
    yield from table_lines(outcome)
    charted = _leading_metrics(outcome)[0]
    yield from ["", f"## {charted}", ""]
    for row in outcome.rows:
        bar = "█" * round(_BAR_CHARACTERS * (row.metrics[charted] or 0))
        yield f"    {bar:{_BAR_CHARACTERS}} {row.name}"
    yield from ["", "## All metrics", ""]
    yield from table_lines(outcome, _all_metrics(outcome))
    yield from ["", "## Settings", ""]
    yield from (f"    {line}" for line in outcome.config.splitlines())
    for row in outcome.rows:
        yield from _cluster_sections(row)


def _cluster_sections(row: RunScore) -> Iterator[str]:
    for name, clusters in row.clusters.items():
        if clusters:
            yield from ["", f"## Clusters: {markdown_text(row.name)}, on {markdown_text(name)}"]
        for number, cluster in enumerate(clusters, 1):
            yield from ["", f"### {number}", ""]
            for title, gold in cluster:
                yield f"- **{markdown_text(gold)}** {markdown_text(title)}"


def number_text(value: float | None) -> str:
    if value is None:
        return "–"
    if isinstance(value, float) and abs(value) < _LARGE:
        return f"{value:.3f}"
    return f"{value:.0f}"


def metric_lines(metrics: Mapping[str, float | None]) -> Iterator[str]:
    return (f"{name:20} {number_text(value):>10}" for name, value in metrics.items())


_TEMPLATES = Templates(Path(__file__).parent / "templates", [number_text])
