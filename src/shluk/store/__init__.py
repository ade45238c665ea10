"""SQLite files and model files."""
