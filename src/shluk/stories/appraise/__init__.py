"""What the shipped model makes of an article: its section, and how well its headline tells news."""
