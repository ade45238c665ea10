"""What a story says: its headline, names, first report, coverage and rank."""
