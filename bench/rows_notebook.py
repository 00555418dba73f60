"""A warm notebook cell that draws a graph, recovers its profiles and shows them."""

from collections.abc import Iterator

from harness import ROOT, Bench, Row, duration, output

BUDGET = 0.7  # seconds


def rows(bench: Bench) -> Iterator[Row]:
    seconds = float(output([str(ROOT / "kernel/run"), "python", "bench/time_cell.py"]))
    yield Row("a warm notebook cell that recovers and draws", f"budget {duration(BUDGET)}", duration(seconds), seconds / BUDGET, 1, at_most=True)
