"""`entities`: shared names, places and tagged entities, over the geometric mean of their counts."""

from shluk.arrays import Sparse, count_matrix, unit_rows
from shluk.stories.group.batch import Batch
from shluk.stories.group.methods.base import Method
from shluk.stories.records import Article
from shluk.text.names import mentions, name_key
from shluk.text.words import lemma, words

READ_CHARACTERS = 5000


def vectors(batch: Batch) -> Sparse:
    # Ids can stand alone only if every article has them; otherwise spellings are the common ground.
    all_tagged = all(article.entities for article in batch.articles)
    keys = (sorted(_keys(article, all_tagged)) for article in batch.articles)
    return unit_rows(count_matrix(keys)[0])


def _keys(article: Article, all_tagged: bool) -> set[str]:
    mentioned = mentions(article.content[:READ_CHARACTERS], article.lang)
    keys = {f"id {entity.id}" for entity in article.entities}
    keys.update(f"in {country}" for country in mentioned.places)
    if all_tagged:
        return keys
    for key, word in mentioned.names.items():
        # A word that the dictionary writes in lower case merely opened a sentence.
        if not lemma(word, article.lang)[0].islower():
            keys.add(key)
    keys.update(name_key(word) for entity in article.entities for word in words(entity.name))
    return keys


METHOD = Method(vectors, cut=0.4)
