"""Downloads, and what they mean."""
