"""Sorting a browser's bookmarks where they are, for the extension: propose, arrange, plan steps."""
