"""The small tokenizers must cut a text exactly as the whole one does."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import Tokenizer, Truncation

from shluk.encode import prepare
from shluk.encode.vocabulary import Vocabulary, save_vocabulary
from shluk.settings import BOOKMARK_ENCODER, DEFAULT_ENCODER
from tests.samples import NEWS, write

ODD = [
    "",
    " ",
    "<s> </s> <unk> <|return|>",
    "a <|reserved_200020|> b",
    "ﬁ ① Ｗ e\u0301 \x00\t\n 𒀀🦄",
]
OTHER_SCRIPTS = ["北京今天下雨了。", "Наводнение в Праге", "زلزال يضرب كريت", "ภาษาไทย", "-" * 300]


@pytest.fixture(scope="module", params=[DEFAULT_ENCODER, BOOKMARK_ENCODER])
def tokenizers(request, model):
    whole = Tokenizer.from_file(str(prepare._download(request.param) / "tokenizer.json"))
    whole.padding, whole.truncation = None, Truncation(prepare.MAX_TOKENS)
    folder = model.parent / prepare._cache_key(request.param, model / "absent")
    return whole.compile(), Vocabulary(folder)


@pytest.mark.slow
@given(texts=st.lists(st.text(st.characters(codec="utf-8")), max_size=4))
@example(texts=[*ODD, *OTHER_SCRIPTS])
@example(texts=[f"{row['title']}\n{row['text']}" * 3 for row in NEWS])
def test_token_ids_are_those_of_the_whole_vocabulary(tokenizers, texts):
    whole, vocabulary = tokenizers
    expected = [whole.encode(text, encode_special_tokens=True).ids for text in texts]
    assert vocabulary.token_ids(texts, prepare.MAX_TOKENS) == expected
    assert [vocabulary.token_ids([text], prepare.MAX_TOKENS)[0] for text in texts] == expected


@pytest.mark.parametrize("kind", ["WordPiece", "WordLevel"])
def test_other_kinds_of_vocabulary_are_cut_alike(kind, tmp_path):
    pieces = ["[UNK]", *"abc", "##a", "##b", "##c", "ab", "##bc", "cab", "cc"]
    model = {
        "type": kind,
        "unk_token": "[UNK]",
        "vocab": {piece: n for n, piece in enumerate(pieces)},
    }
    if kind == "WordPiece":
        model |= {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
    spec = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}}
    file = write("tokenizer.json", json.dumps(spec | {"model": model}))
    save_vocabulary(file, tmp_path)
    text = "cab abc aabc x"
    expected = Tokenizer.from_file(str(file)).compile().encode(text).ids
    assert Vocabulary(tmp_path).token_ids([text], 99) == [expected]
    assert pieces.index("cab") in expected
