"""Which texts a spreadsheet would run. Writers put an apostrophe before them, and readers take it off."""

import re

FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
