"""Errors of balanced recovery where even a genie makes some."""

from collections.abc import Iterator

import race
from harness import Bench, Row


def rows(bench: Bench) -> Iterator[Row]:
    return race.hard(bench.binary, bench.seed)
