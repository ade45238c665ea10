"""All of the library's SQL. Each module reads and writes its tables as records."""
