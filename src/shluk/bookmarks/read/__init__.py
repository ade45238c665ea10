"""From exports and browsers' own files to a collection."""
