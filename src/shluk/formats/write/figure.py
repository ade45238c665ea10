"""A chart that a notebook shows, and that can be saved."""

from dataclasses import dataclass, field
from pathlib import Path

from shluk.errors import UsageError


@dataclass(frozen=True)
class Figure:
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg

    def save(self, path: str | Path) -> None:
        from shluk.formats.write.output import write_file

        if Path(path).suffix.lower() != ".svg":
            raise UsageError(f"A plot is SVG, so its name must end in .svg, unlike {path}.")
        write_file(Path(path), [self.svg])
