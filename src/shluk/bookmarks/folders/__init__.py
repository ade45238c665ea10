"""Which folder each link goes to, and what new folders are called."""
