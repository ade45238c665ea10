"""Words, names, dates and languages: strings in, values out."""
