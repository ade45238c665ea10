"""An encoder that needs no model, and lets a test act while it runs."""

from shluk.encode.spelling import SpellingEncoder


class HookedEncoder(SpellingEncoder):
    def __init__(self, fingerprint="hooked", while_encoding=lambda: None):
        self.fingerprint, self.while_encoding = fingerprint, while_encoding

    def encode(self, texts):
        self.while_encoding()
        return super().encode(texts)
