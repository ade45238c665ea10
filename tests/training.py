"""Small models of the trained methods."""

from shluk import load_settings, train
from shluk.arrays import dense
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.table import METHODS
from shluk.stories.group.models import load_model
from tests.samples import news

SMALL = {"text": {"min_documents": 1}, "train": {"dimensions": 6, "languages": ["en", "de"]}}
EVENTS = ("ariane", "napoli-leipzig", "quake-crete")
BILINGUAL = [article for article in news(*EVENTS) if article.lang in ("en", "de")]


def trained(method, *inputs, **options):
    train(inputs, f"{method}.model", method=method, **{**SMALL, **options})
    return load_model(f"{method}.model")


def similarities(model, **options):
    batch = Batch(BILINGUAL, load_settings(**options), models={model.method: model})
    vectors = METHODS[model.method].vectors(batch)
    return dense(vectors @ vectors.T)
