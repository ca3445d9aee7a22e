"""Printing results as Markdown."""

from collections.abc import Iterable


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    titles = list(header)
    for cells in (titles, ["---"] * len(titles), *rows):
        print("| " + " | ".join(cells) + " |")
