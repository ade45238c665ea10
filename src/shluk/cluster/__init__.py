"""Arrays in, group labels out."""
