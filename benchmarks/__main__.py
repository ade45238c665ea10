"""Measure, print, and put each table in its place in docs/benchmarks.md.

python -m benchmarks DATA [PART...]
"""

import re
import sys
from functools import partial
from pathlib import Path

import shluk
from benchmarks import (
    ablation,
    affair_quality,
    bookmark_quality,
    bookmark_speed,
    briefing_quality,
    dossier_quality,
    exact_search,
    extension,
    interfaces,
    library_use,
    link_truth,
    polls,
    readers,
    search_quality,
    speed,
    story_quality,
    training,
    week_quality,
    world_day,
)
from benchmarks.measure import measured
from shluk.research.report import table_lines

ROOT = Path(__file__).parent.parent
PAGE = ROOT / "docs/benchmarks.md"


def experiment(name, metrics, data):
    outcome = shluk.run_experiment(ROOT / f"experiments/{name}.toml", data)
    return "".join(line + "\n" for line in table_lines(outcome, metrics))


PARTS = {
    "peers": speed.windows,
    "avx2": speed.with_only_avx2,
    "stories": story_quality.report,
    "affairs": affair_quality.report,
    "weeks": week_quality.report,
    "briefings": briefing_quality.report,
    "dossiers": dossier_quality.report,
    "ablation": ablation.report,
    "blend": speed.blend,
    "encoder": speed.encoder,
    "twenty-thousand": speed.twenty_thousand,
    "scale": speed.scale,
    "world-day": world_day.runs,
    "world-day-polls": polls.against_one_run,
    "waits": polls.waits,
    "small-jobs": interfaces.small_jobs,
    "interfaces": interfaces.report,
    "readers": readers.report,
    "library": library_use.report,
    "search": search_quality.report,
    "exact-search": exact_search.report,
    "bookmarks": bookmark_quality.report,
    "names": link_truth.report,
    "bookmark-speed": bookmark_speed.report,
    "extension": extension.report,
    "thesis-stories": partial(
        experiment, "thesis-stories", ["pairwise_f1", "purity", "rand", "cross_language_f1"]
    ),
    "whole-articles": partial(experiment, "whole-articles", ["pairwise_f1", "purity", "rand"]),
    "thesis-bookmarks": partial(experiment, "thesis-bookmarks", ["ami", "purity"]),
    "translations": partial(experiment, "translations", ["right_first", "with_cs", "with_it"]),
    "training": training.report,
}


def main(data, *parts):
    # On a new machine this prepares the models, which would else count in the first table.
    measured(sys.executable, "-m", "shluk", "demo")
    for part in parts or PARTS:
        figures = PARTS[part](Path(data).resolve())
        print(f"{part}\n{figures}", flush=True)
        before, _, after = re.split(
            rf"(?<=<!-- {part} -->\n)(.*?)(?=<!-- end -->)",
            PAGE.read_text(encoding="utf-8"),
            maxsplit=1,
            flags=re.DOTALL,
        )
        PAGE.write_text(f"{before}\n{figures}\n{after}", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(PARTS):
        sys.exit(f"{__doc__}\nParts: {', '.join(PARTS)}")
    main(*sys.argv[1:])
