"""The linker's networks take their features by name."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from shluk import find_stories
from shluk.errors import ModelError
from shluk.stories.group.models import load_model, save_model
from shluk.stories.group.plan import shipped_linker
from tests.samples import FIXTURES, news

NETWORKS = ["articles", "fragments", "confidence"]


def scores_with(changed_arrays):
    shipped = shipped_linker()
    save_model(replace(shipped, arrays={**shipped.arrays, **changed_arrays}), Path("mine.model"))
    result = find_stories(news(), models="mine.model")
    return {member.article.id: member.score for story in result.stories for member in story.members}


def test_the_order_of_the_stored_features_does_not_matter(model):
    arrays, reversed_inputs = shipped_linker().arrays, {}
    for network in NETWORKS:
        for part in ("features", "mean", "scale"):
            reversed_inputs[f"{network}.{part}"] = arrays[f"{network}.{part}"][::-1]
        reversed_inputs[f"{network}.hidden"] = arrays[f"{network}.hidden"][:, ::-1]
    only_names = {key: array for key, array in reversed_inputs.items() if "features" in key}
    assert scores_with(reversed_inputs) == pytest.approx(scores_with({}), abs=0.002)
    assert scores_with(only_names) != pytest.approx(scores_with({}), abs=0.1)


def test_a_feature_that_shluk_lacks_is_named(model):
    names = np.array(["moon.phase", *shipped_linker().arrays["articles.features"][1:]])
    with pytest.raises(ModelError, match=r"feature moon\.phase"):
        scores_with({"articles.features": names})


@pytest.mark.parametrize("network", NETWORKS)
def test_a_linker_of_the_first_format_gets_a_name_for_each_input(network):
    arrays = load_model(FIXTURES / "0.1.0/linker.model").arrays
    assert len(set(arrays[f"{network}.features"])) == len(arrays[f"{network}.mean"])
