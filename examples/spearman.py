"""Ranks edges by rank correlation: spearman.py EXPRESSION REGULATORS EDGES. It needs values without gaps."""

import csv
import sys
from bisect import bisect_left, bisect_right
from pathlib import Path
from statistics import correlation


def ranks(values: list[float]) -> list[float]:
    """Ties share their mean rank."""
    order = sorted(values)
    return [(bisect_left(order, value) + bisect_right(order, value)) / 2 for value in values]


def main(expression: str, regulators: str, edges: str) -> None:
    with open(expression, newline="") as table:
        _header, *rows = csv.reader(table, delimiter="\t")
    genes = {name: ranks([float(cell) for cell in cells]) for name, *cells in rows}
    with open(edges, "w", newline="") as table:
        for regulator in Path(regulators).read_text().splitlines():
            scores = {target: abs(correlation(genes[regulator], own)) for target, own in genes.items()}
            csv.writer(table, delimiter="\t").writerows((regulator, *pair) for pair in scores.items())


if __name__ == "__main__":
    main(*sys.argv[1:])
