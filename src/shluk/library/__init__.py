"""Months of articles and links in one file. `library.py` is the way in, and `store/` holds all SQL."""
