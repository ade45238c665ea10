"""Briefings that are saved once, and sent every day."""
