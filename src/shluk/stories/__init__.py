"""Finding stories. `find.py` goes through read, group, describe and write, in that order."""
