"""What an experiment finds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class ClusterItem(NamedTuple):
    title: str
    gold: str


Cluster = list[ClusterItem]


@dataclass(frozen=True)
class RunScore:
    """One run of an experiment. Its metrics are means over the inputs."""

    label: str
    method: str
    strategy: str
    metrics: Mapping[str, float | None]
    # By the name of the input.
    clusters: Mapping[str, list[Cluster]]

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.label, self.method, self.strategy]))


@dataclass(frozen=True)
class ExperimentResult:
    title: str
    config: str
    rows: tuple[RunScore, ...]
    inputs: tuple[str, ...]
