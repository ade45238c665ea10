"""Names and summaries for groups."""
