"""Stories as files and terminal lines."""
