"""Markdown tables."""


def table(headings, rows):
    def line(cells):
        return "| " + " | ".join(map(_cell, cells)) + " |\n"

    return line(headings) + line(["---"] * len(headings)) + "".join(map(line, rows))


def _cell(value):
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"
