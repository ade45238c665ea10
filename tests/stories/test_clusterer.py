import pickle

import numpy as np
import pytest
from sklearn.base import clone, is_clusterer
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from shluk import ShlukError, StoryClusterer, find_stories
from tests.conftest import required_module
from tests.samples import NEWS

TEXTS = [f"{row['title']}\n{row['text']}" for row in NEWS]
GOLD = [row["story"] for row in NEWS]


def test_it_clusters_texts_and_frames_like_the_pipeline(model):
    assert adjusted_rand_score(GOLD, StoryClusterer().fit_predict(TEXTS)) > 0.9
    frame = required_module("pandas").DataFrame(NEWS)
    result = find_stories(frame)
    assert [f"s{n + 1}" for n in StoryClusterer().fit(frame).labels_] == result.labels
    affairs = StoryClusterer(level="affair").fit_predict(frame)
    assert [f"a{n + 1}" for n in affairs] == result.affair_labels


def test_it_clones_pickles_and_works_in_a_pipeline():
    clusterer = clone(StoryClusterer(method="ngrams")).set_params(n_clusters=np.int64(5))
    assert is_clusterer(clusterer)
    assert clusterer.get_params()["method"] == "ngrams"
    with pytest.raises(NotFittedError):
        clusterer.predict(TEXTS)
    pipeline = make_pipeline(FunctionTransformer(np.strings.strip), clusterer)
    labels = pipeline.fit_predict(np.array(TEXTS)[:, None])
    assert set(labels) == set(range(5))
    assert list(pickle.loads(pickle.dumps(pipeline)).predict(np.array(TEXTS))) == list(labels)


def test_new_articles_go_to_known_stories_or_to_none(model, monkeypatch):
    monkeypatch.setattr("shluk.stories.place.VOTERS", 30)
    new = [next(row for row in NEWS if row["story"] == name) for name in ("ariane", "quake-crete")]
    known = [row for row in NEWS if row not in new and row["story"] != "napoli-leipzig"]
    unknown = [row for row in NEWS if row["story"] == "napoli-leipzig"]
    clusterer = StoryClusterer().fit(known)
    label_of = dict(zip((row["story"] for row in known), clusterer.labels_, strict=True))
    expected = [label_of["ariane"], label_of["quake-crete"], *[-1] * len(unknown)]
    assert list(clusterer.predict([*new, *unknown])) == expected
    assert list(clusterer.predict(new[:1])) == expected[:1]


def test_texts_are_never_paths_and_odd_input_is_explained():
    clusterer = StoryClusterer(method="ngrams")
    assert len(set(clusterer.fit_predict(["starter", "https://example.org/", None, ""]))) == 4
    assert len(clusterer.fit_predict([])) == 0
    for given, cause in (("one text", "list of texts"), (np.eye(2), "beside their texts")):
        with pytest.raises(ShlukError, match=cause):
            clusterer.fit(given)


def test_a_column_of_arrow_is_a_list_of_texts():
    column = required_module("pyarrow").chunked_array(
        [["Ferry strike in Dover"] * 2, ["Bees return"]]
    )
    assert StoryClusterer(method="ngrams").fit_predict(column).tolist() == [0, 0, 1]
