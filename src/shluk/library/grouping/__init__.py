"""Keeping stories and affairs up to date, with ids that last. It starts in `regroup.py`."""
