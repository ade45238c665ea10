"""Sorting saved links. `sort.py` goes through read, check, folders and write, in that order."""
