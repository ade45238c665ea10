"""Corpora, vocabularies, gold labels and experiment files."""
