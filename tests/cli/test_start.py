"""The program as a whole: its start, its demo and its output."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from shluk import Article
from tests.library.helpers import opened


def test_help_loads_no_numeric_library():
    code = "import sys, shluk.cli; shluk.cli.main(['stories', '--help'], standalone_mode=False); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert "click" in loaded
    assert loaded.isdisjoint({"numpy", "scipy", "sklearn", "onnxruntime", "aiohttp", "flask"})


def test_the_demo_shows_both_jobs(model, run):
    said = run("demo").stdout
    assert said.startswith("Briefing, ")
    assert "invented, from the demo · silent: Czech" in said
    assert "Elbe flood: 2,000 flee as dyke bursts near Torgau" in said
    assert "Balance: 52 links in = 51 written + 1 merged duplicate." in said


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_stdout_is_a_plain_error():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "shluk", "cache"],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
    assert done.returncode == 1
    assert done.stderr == "Error: Cannot print the output: No space left on device.\n"


def test_data_on_stdout_is_utf8_whatever_the_code_page():
    with opened() as library:
        library.add(Article(title="Jezero překročilo hráz 水"))
    done = subprocess.run(
        [sys.executable, "-m", "shluk", "show", "s1", "--json", "--library", "library.db"],
        capture_output=True,
        check=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert json.loads(done.stdout.decode())["title"] == "Jezero překročilo hráz 水"
