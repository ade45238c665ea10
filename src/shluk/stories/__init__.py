"""Finding stories: read, group, describe, write. `find.py` runs the first three."""
