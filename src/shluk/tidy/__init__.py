"""Records in, records out: what is a duplicate, what is a revision, and the tree to write."""
