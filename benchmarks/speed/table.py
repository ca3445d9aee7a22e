"""Printing results as Markdown."""

from collections.abc import Iterable
from itertools import chain


def print_table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    titles = list(header)
    for cells in chain([titles, ["---"] * len(titles)], rows):
        print("| " + " | ".join(cells) + " |", flush=True)
