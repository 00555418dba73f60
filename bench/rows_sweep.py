"""A sweep on two cores against the same sweep on one."""

from collections.abc import Iterator

from harness import Bench, Row, speedup


def rows(bench: Bench) -> Iterator[Row]:
    one, two = (bench.go("./coarsesbm/sweep", "^BenchmarkSweep$", "2x", GOMAXPROCS=cores)["Sweep"] for cores in (1, 2))
    yield speedup("a sweep of 400 trials on two cores", "one core", one, two, 1.8)
