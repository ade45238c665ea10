"""Finding articles and links. `words.py` matches a query's words for both."""
