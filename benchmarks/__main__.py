"""`python -m benchmarks [NAME ...]` times features beside their baselines, and prints a Markdown table."""

import sys
from importlib import import_module

from benchmarks.timing import Row

NAMES = ("fitting", "nuts", "looking", "page", "simulation", "learners", "reach", "rivals", "export", "design")


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{float(f'{seconds * 1000:.3g}'):g} ms"


def line(row: Row) -> str:
    times = row.seconds / row.baseline_seconds
    ratio = f"{1 / times:,.1f}× faster" if row.faster or times < 0.5 else f"{times:,.2f}× as long"
    goal = ""
    if row.faster:
        goal = f"{row.faster:g}× faster: {'met' if 1 / times >= row.faster else '**missed**'}"
    elif row.within:
        goal = f"within {row.within:g}×: {'met' if times <= row.within else '**missed**'}"
    cells = (row.what, duration(row.seconds), row.baseline, duration(row.baseline_seconds), ratio, goal)
    return f"| {' | '.join(cells)} |"


print("| what | time | baseline | its time | ratio | goal |\n| --- | --- | --- | --- | --- | --- |")
for name in sys.argv[1:] or NAMES:
    for measured in import_module(f"benchmarks.{name}").measure():
        print(line(measured), flush=True)
