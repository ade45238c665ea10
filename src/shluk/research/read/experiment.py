"""An experiment's TOML file: its data, the models to train, and a grid of runs."""

import glob
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from shluk.config import Settings
from shluk.errors import UsageError
from shluk.settings import changed, read_toml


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
    known_count: bool = True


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
    values, where = read_toml(path), str(path)

    def files(patterns: Any) -> tuple[str, ...]:
        found = []
        for pattern in [patterns] if isinstance(patterns, str) else patterns:
            whole = Path(glob.escape(str(data or path.parent))) / pattern
            if not (matches := sorted(glob.glob(str(whole)))):  # noqa: PTH207 (may be absolute)
                raise UsageError(f"{path}: no file matches {whole}. Is --data right?")
            found += matches
        return tuple(found)

    try:
        base = changed(changed(Settings(), values.pop("settings", {}), where), options, "Options")
        recipes = {
            name: Recipe(
                "".join(files(table.pop("file", []))),
                files(table.pop("corpus", [])),
                changed(base, {"method": name, **table}, f"{path}: models.{name}"),
            )
            for name, table in values.pop("models", {}).items()
        }
        runs = tuple(
            run
            for table in values.pop("runs", [])
            for run in _grid(table, base, recipes, f"{path}: runs")
        )
    except (AttributeError, TypeError) as error:
        raise UsageError(
            f"{path}: [settings] and [models.NAME] must be tables, and [[runs]] a list of them."
        ) from error
    setup = changed(Setup(), values, where)
    setup = replace(
        setup, inputs=files(setup.inputs), gold=files(setup.gold) or files(setup.inputs)
    )
    if not runs or not setup.inputs or len(setup.gold) != len(setup.inputs):
        raise UsageError(
            f"{path} needs [[runs]], `inputs`, and either no `gold` or one for each input."
        )
    return Experiment(setup, recipes, runs, path.read_text(encoding="utf-8-sig"))


def _grid(
    table: dict[str, Any], base: Settings, recipes: Mapping[str, Recipe], where: str
) -> list[Run]:
    def listed(key: str, default: list[Any]) -> list[Any]:
        value = table.pop(key, default)
        return value if isinstance(value, list) else [value]

    label, methods = str(table.pop("label", "")), listed("methods", [""])
    strategies = listed("strategies", [base.strategy])
    models = tuple(
        listed(
            "models", [name for name, r in recipes.items() if name == r.settings.method or r.file]
        )
    )
    if unknown := [name for name in models if name not in recipes]:
        raise UsageError(f"{where}: there is no [models.{unknown[0]}].")
    return [
        Run(
            label,
            changed(
                base,
                {
                    **table,
                    "weights" if isinstance(method, dict) else "method": method,
                    "strategy": strategy,
                },
                where,
            ),
            models,
        )
        for strategy, method in itertools.product(strategies, methods)
    ]
