"""An experiment's TOML file: its data, the models to train, and a grid of runs."""

import glob
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from shluk.config import Settings
from shluk.errors import UsageError
from shluk.settings import read_toml, with_values


@dataclass(frozen=True)
class Setup:
    title: str = "Experiment"
    job: Literal["stories", "bookmarks", "retrieval"] = "stories"
    # Each is scored by itself, and the table shows the mean.
    inputs: tuple[str, ...] = ()
    # One for each input. By default an input holds its own labels.
    gold: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    min_size: int = 1
    # Whether a method is told the number of gold groups.
    known_count: bool = True

    def takes(self, lang: str) -> bool:
        return not self.languages or lang in self.languages


@dataclass(frozen=True)
class Recipe:
    """A model to load from `file`, or to train on `corpus`."""

    file: str
    corpus: tuple[str, ...]
    settings: Settings


@dataclass(frozen=True)
class Run:
    label: str
    settings: Settings
    models: tuple[str, ...]


@dataclass(frozen=True)
class Experiment:
    setup: Setup
    recipes: Mapping[str, Recipe]
    runs: tuple[Run, ...]
    text: str


def read_experiment(path: Path, data: Path | None, options: Mapping[str, Any]) -> Experiment:
    values = read_toml(path)
    try:
        base = with_values(Settings(), values.pop("settings", {}), str(path))
        base = with_values(base, options, "Options")
        recipes = {
            name: _recipe(name, table, base, path, data)
            for name, table in values.pop("models", {}).items()
        }
        runs = []
        for table in values.pop("runs", []):
            runs += _grid(table, base, recipes, f"{path}: runs")
    except (AttributeError, TypeError) as error:
        raise UsageError(
            f"{path}: [settings] and [models.NAME] must be tables, and [[runs]] a list of them."
        ) from error
    setup = with_values(Setup(), values, str(path))
    inputs = _files(setup.inputs, path, data)
    gold = _files(setup.gold, path, data) or inputs
    if not runs or not inputs or len(gold) != len(inputs):
        raise UsageError(
            f"{path} needs [[runs]], `inputs`, and either no `gold` or one for each input."
        )
    return Experiment(
        setup=replace(setup, inputs=inputs, gold=gold),
        recipes=recipes,
        runs=tuple(runs),
        text=path.read_text(encoding="utf-8-sig"),
    )


def _files(patterns: str | Iterable[str], path: Path, data: Path | None) -> tuple[str, ...]:
    """The files that match, starting from `data` or else from the folder of the file at `path`."""
    folder = Path(glob.escape(str(data or path.parent)))
    if isinstance(patterns, str):
        patterns = [patterns]
    files = []
    for pattern in patterns:
        whole = folder / pattern
        matches = sorted(glob.glob(str(whole)))  # noqa: PTH207 (may be absolute)
        if not matches:
            raise UsageError(f"{path}: no file matches {whole}. Is --data right?")
        files += matches
    return tuple(files)


def _recipe(
    name: str, table: dict[str, Any], base: Settings, path: Path, data: Path | None
) -> Recipe:
    file = "".join(_files(table.pop("file", []), path, data))
    corpus = _files(table.pop("corpus", []), path, data)
    settings = with_values(base, {"method": name, **table}, f"{path}: models.{name}")
    return Recipe(file, corpus, settings)


def _grid(
    table: dict[str, Any], base: Settings, recipes: Mapping[str, Recipe], where: str
) -> list[Run]:
    """A run for each strategy and method of one [[runs]] table, whose other keys are settings."""
    label = str(table.pop("label", ""))
    methods = _pop_list(table, "methods", [""])
    strategies = _pop_list(table, "strategies", [base.strategy])
    default_models = [
        name for name, recipe in recipes.items() if recipe.file or name == recipe.settings.method
    ]
    models = tuple(_pop_list(table, "models", default_models))
    for name in models:
        if name not in recipes:
            raise UsageError(f"{where}: there is no [models.{name}].")
    runs = []
    for strategy, method in itertools.product(strategies, methods):
        key = "weights" if isinstance(method, dict) else "method"
        settings = with_values(base, {**table, key: method, "strategy": strategy}, where)
        runs.append(Run(label, settings, models))
    return runs


def _pop_list(table: dict[str, Any], key: str, default: list[Any]) -> list[Any]:
    value = table.pop(key, default)
    return value if isinstance(value, list) else [value]
