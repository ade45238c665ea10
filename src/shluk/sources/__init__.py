"""Readers of articles, bookmarks, labels and corpora."""
