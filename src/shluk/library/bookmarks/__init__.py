"""A bookmark collection kept in the library: its exports, the owner's edits, and search."""
