"""Words, names, dates, languages and addresses: strings in, values out."""
