"""Joining stories into affairs: the election, the war, the flood."""
