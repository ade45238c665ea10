"""Scores of a grouping."""
