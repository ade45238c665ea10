"""Sorting saved links: read, check, folders, write. `sort.py` runs the first three."""
