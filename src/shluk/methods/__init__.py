"""The ways to compare articles and to describe bookmarks. `table.py` lists those for stories."""
