"""General mixtures: accuracy, speed beside KL-NMF, and the cost of choosing K."""

import json
import time
from collections.abc import Iterator
from itertools import product

import numpy as np
from threadpoolctl import threadpool_limits

import peers
import race
from harness import Bench, Row, best_time, duration, speedup
from instances import Instance, mixed

K = 5


def kl_nmf_seconds(case: Instance) -> float:
    """At its best thread count and precision. The large case is given only single precision, once."""
    small = len(case.truth) < 1000
    times = []
    for threads, dtype in product((1, None), (np.float32, np.float64) if small else (np.float32,)):
        with threadpool_limits(threads):
            times.append(best_time(lambda: peers.nmf(peers.hollow(case.weights, dtype), K, "kullback-leibler"), 3 if small else 1))
    return min(times)


def fit_seconds(bench: Bench, path: str, *flags: object) -> float:
    time.sleep(1)  # the peers' threads go on spinning for a while after their work
    runs = (bench.command("recover", path, "--json", "--no-check", *flags) for _ in range(3))
    return min(json.loads(run)["seconds"]["fit"] for run in runs)


def rows(bench: Bench) -> Iterator[Row]:
    yield from race.mixtures(bench.binary, bench.seed)
    for m in (300, 3000):
        case = mixed(m, 30, K, 0.3, 0.05, 0.005, bench.seed)
        path = race.save(case.weights, bench.folder)
        given, chosen = fit_seconds(bench, path, "--k", K), fit_seconds(bench, path)
        yield speedup(f"general mixtures, m={m}", "KL-NMF", kl_nmf_seconds(case), given, 2)
        yield Row(f"choosing K and fitting, m={m}", f"one fit {duration(given)}", duration(chosen), chosen / given, 5, at_most=True)
