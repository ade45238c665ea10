"""From files, folders and addresses to articles."""
