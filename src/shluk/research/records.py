"""What an experiment finds."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Scored:
    """One run of an experiment. Its metrics are means over the inputs."""

    label: str
    method: str
    strategy: str
    metrics: Mapping[str, float | None]
    # For each input, its clusters as lists of (title, gold label).
    clusters: Mapping[str, list[list[tuple[str, str]]]]

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.label, self.method, self.strategy]))


@dataclass(frozen=True)
class Outcome:
    title: str
    config: str
    rows: tuple[Scored, ...]
    inputs: tuple[str, ...]
