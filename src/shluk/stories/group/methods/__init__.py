"""The news thesis's ways to compare articles. `table.py` lists them."""
