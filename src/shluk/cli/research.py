"""Scoring, training and comparing methods."""

import json
from dataclasses import replace
from pathlib import Path

import click

import shluk
from shluk.cli import options
from shluk.cli.console import say
from shluk.cli.help import command
from shluk.cli.options import FILE, config_file, given_options, given_settings
from shluk.formats.write.output import check_output


@command()
@click.argument("result", type=FILE)
@click.option("--gold", type=FILE, required=True, help="The right answer: JSON Lines, CSV or XLSX.")
@click.option(
    "--beta",
    type=click.FloatRange(0, 100, min_open=True),
    default=1.0,
    help="The β of pairwise Fβ.",
)
@options.JSON
def evaluate(result: Path, gold: Path, beta: float) -> None:
    """Score stories or folders against gold labels."""
    from shluk.research.report import metric_lines

    metrics = shluk.evaluate(result, gold, beta)
    say(
        json.dumps(metrics, indent=1).splitlines()
        if options.wants_json()
        else metric_lines(metrics)
    )


@command()
@options.files("corpora", "CORPUS...", required=True)
@click.option(
    "--method",
    cls=options.Ambient,
    required=True,
    metavar="NAME",
    help="linker, lsa, kmeans, esa, cca, eurovoc or word2vec.",
)
@click.option("--out", type=FILE, required=True, help="The model file to write.")
@click.option("--languages", metavar="CODES", help="Train only these, such as cs,en,de.")
@click.option("--save-corpus", type=FILE, help="Also write the joined corpus as JSON Lines.")
@options.COMPUTING
def train(
    corpora: tuple[str, ...], out: Path, languages: str | None, save_corpus: Path | None
) -> None:
    """Train a model, to be given back with --model.

    CORPUS is linguatools XML or aligned JSON Lines. For linker it is articles with a `story`.
    eurovoc also takes its SKOS file or label table, and word2vec takes LANG=FILE for ready vectors.
    """
    check_output(out, [config_file()])
    settings = given_settings()
    if languages:
        wanted = tuple(languages.replace(",", " ").split())
        settings = replace(settings, train=replace(settings.train, languages=wanted))
    shluk.train(corpora, out, settings, save_corpus=save_corpus)
    say(f"Written to {out}. Use it with --model {out}.", err=True)


@command()
@click.argument("config", type=FILE)
@click.option("--out", type=FILE, help="Write NAME.md, NAME.csv and NAME.html.")
@click.option(
    "--data", type=FILE, help="The folder that the file's paths start from. By default, its own."
)
@options.settings("jobs")
def experiment(config: Path, out: Path | None, data: Path | None) -> None:
    """Compare a grid of methods, weights and strategies in one table."""
    from shluk.research.report import report_paths, table_lines, write_experiment

    for target in report_paths(out) if out else ():
        check_output(target, [config])
    outcome = shluk.run_experiment(config, data, **given_options())
    if out:
        for target in report_paths(out):
            check_output(target, outcome.inputs)
        write_experiment(outcome, out)
        say(f"Written: {', '.join(map(str, report_paths(out)))}.", err=True)
    say(table_lines(outcome))
