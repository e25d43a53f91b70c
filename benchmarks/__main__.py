"""`python -m benchmarks [NAME ...]` times features beside their baselines, and prints a Markdown table."""

import sys
from importlib import import_module

from benchmarks.timing import Row

NAMES = ("fitting", "nuts", "looking", "page", "simulation", "learners", "reach", "rivals", "export", "design")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{float(f'{seconds * 1000:.3g}'):g} ms"


def line(row: Row) -> str:
    times = row.seconds / row.baseline_seconds
    ratio = f"{1 / times:,.1f}× faster" if times < 0.5 else f"{times:,.2f}× as long"
    cells = (row.what, duration(row.seconds), row.baseline, duration(row.baseline_seconds), ratio)
    return f"| {' | '.join(cells)} |"


print("| what | time | baseline | its time | ratio |\n| --- | --- | --- | --- | --- |")
for name in sys.argv[1:] or NAMES:
    for measured in import_module(f"benchmarks.{name}").measure():
        print(line(measured), flush=True)
