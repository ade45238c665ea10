"""A dossier: how one matter went, and how each language covered it."""
