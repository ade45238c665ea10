"""Sorted bookmarks as files, reports and terminal lines."""
