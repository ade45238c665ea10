"""Headlines in the reader's language, from a server that the user runs."""
