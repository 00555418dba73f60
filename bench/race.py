"""Runs the coarsesbm command beside its Python peers on the same inputs, in one run.

    python race.py {speed,hard,mixtures} [--binary PATH] [--seed N]

Without --binary it prints the peers alone. `make bench` runs these races, among
others, with the peers installed and set up to run at their best.
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import product
from math import log, nan
from pathlib import Path

import numpy as np
from scipy import io, sparse
from threadpoolctl import threadpool_limits

import instances as gen
import peers
from harness import Row, output, speedup

P, Q = 500 * log(30000) / 30000, 50 * log(30000) / 30000  # the paper's Figure 2
EMAIL = Path(os.environ.get("BENCH_DATA") or Path(__file__).parent / "data") / "email-eu-core"

Maker = Callable[[int], gen.Instance]

SPEED: dict[str, tuple[int, Maker]] = {  # name: ν, instance
    "paper m=400": (2, lambda s: gen.balanced(400, 50, 5, 2, P, Q, s)),
    "dense m=3000": (2, lambda s: gen.balanced(3000, 10, 8, 2, P, Q, s)),
    "sparse m=100000": (1, lambda s: gen.sparse_pure(100_000, 10, 40, 20, s)),
}
HARD = [  # m, r, K, ν, p, q
    (200, 2, 5, 2, P, Q),
    (400, 2, 5, 2, Q, P),
    (600, 2, 8, 2, P, Q),
    (300, 6, 4, 3, 0.06, 0.03),
    (300, 6, 6, 3, 0.1, 0.02),
    (600, 1, 4, 1, 0.08, 0.02),
    (1000, 2, 3, 2, 0.02, 0.004),
]


def email(r: int) -> Maker:
    return lambda s: gen.coarsened(*gen.labelled_graph(EMAIL, 6), r, s)


MIXTURES: dict[str, tuple[float, Maker]] = {  # name: target, instance
    "mostly pure": (0.5, lambda s: gen.mixed(300, 30, 5, 0.3, 0.05, 0.005, s)),
    "well mixed": (0.5, lambda s: gen.mixed(300, 30, 5, 1.0, 0.05, 0.005, s)),
    "small c-nodes": (0.9, lambda s: gen.mixed(400, 6, 4, 0.2, 0.1, 0.01, s)),
    "untidy counts": (1, lambda s: gen.untidy(5, 4, False, s)),
    "untidy reals": (1, lambda s: gen.untidy(6, 3, True, s)),
    "email r=4": (1, email(4)),
    "email r=6": (1, email(6)),
}


def save(weights: gen.Matrix, folder: Path | str) -> str:
    """Writes the weights in the format that Python reads fastest, and returns the path."""
    if sparse.issparse(weights):
        io.mmwrite(path := f"{folder}/w.mtx", weights, symmetry="symmetric")
    else:
        np.save(path := f"{folder}/w.npy", weights)
    return path


def recover(binary: str | None, case: gen.Instance, *flags: object, runs: int = 1) -> tuple[np.ndarray, float]:
    """Each c-node's distance from the truth, and the least seconds that a new process took to fit."""
    m, k = case.truth.shape
    if binary is None:
        return np.full(m, nan), nan
    with tempfile.TemporaryDirectory() as folder:
        command = [binary, "recover", save(case.weights, folder), "--json", "--k", str(k), *map(str, flags)]
        results = [json.loads(output(command)) for _ in range(runs)]
    rows = [row or [1 / k] * k for row in results[0]["membership"]]
    return gen.distances(case.truth, np.array(rows)), min(result["seconds"]["fit"] for result in results)


def wrong(distances: np.ndarray) -> float:
    return float(np.sign(distances.round(3)).mean())


def fastest_peer(case: gen.Instance, nu: int) -> tuple[float, float]:
    """Warm seconds and error of the quickest setting that matches the peer's best accuracy."""
    k = case.truth.shape[1]
    classes = len(gen.profiles(k, nu))
    runs = []
    # On a busy machine the peer's spinning thread pools can cost it 10x, so one thread is tried too.
    for threads, dtype, starts in product((1, None), (np.float32, np.float64), (1, 1, 1, 10)):
        with threadpool_limits(threads):
            start = time.perf_counter()
            clusters = peers.spectral_kmeans(peers.hollow(case.weights, dtype), k, classes, starts)
            seconds = time.perf_counter() - start
        runs.append((seconds, gen.cluster_error(case.truth, clusters)))
    best = min(error for _, error in runs)
    return min(run for run in runs if run[1] <= best + 0.002)


def speed(binary: str | None, seed: int) -> Iterator[Row]:
    """Peer time over ours; 0 where ours is the less accurate."""
    for name, (nu, make) in SPEED.items():
        case = make(seed)
        peer_seconds, peer_error = fastest_peer(case, nu)
        distances, seconds = recover(binary, case, "--nu", nu, runs=3)
        row = speedup(f"balanced recovery, {name}", "eigsh + KMeans", peer_seconds, seconds, 2)
        row.peer += f", {peer_error:.2%} wrong"
        row.ours += f", {wrong(distances):.2%} wrong"
        if wrong(distances) > peer_error + 0.0005:
            row.ratio = 0
        yield row


def hard(binary: str | None, seed: int, trials: int = 10) -> Iterator[Row]:
    """Our share of wrong c-nodes over the genie's."""
    ratios = []
    for m, r, k, nu, p, q in HARD:
        errors = []
        for trial in range(trials):
            case = gen.balanced(m, r, k, nu, p, q, seed + trial)
            clusters = peers.spectral_kmeans(peers.hollow(case.weights), k, len(gen.profiles(k, nu)), 10)
            errors.append((gen.genie_error(case, r, nu, p, q),
                           gen.cluster_error(case.truth, clusters),
                           wrong(recover(binary, case, "--nu", nu, "--r", r)[0])))
        genie, peer, ours = np.mean(errors, axis=0)
        ratios.append(ours / genie)
        yield Row(f"wrong c-nodes, m={m} r={r} K={k} ν={nu} p={p:.2g} q={q:.2g}",
                  f"genie {genie:.2%} (eigsh + KMeans {peer:.2%})", f"{ours:.2%}", ratios[-1], 1.4, at_most=True)
    yield Row(f"wrong c-nodes, mean of those {len(ratios)} ratios", "genie", "", np.mean(ratios), 1.25, at_most=True)


def mixtures(binary: str | None, seed: int, trials: int = 5) -> Iterator[Row]:
    """Our mean total-variation error over the best peer's."""
    for name, (target, make) in MIXTURES.items():
        if name.startswith("email") and not EMAIL.is_dir():
            print(f"Skipping {name}: there is no {EMAIL}. Set BENCH_DATA to the folder that holds {EMAIL.name}.")
            continue
        batch = [make(seed + trial) for trial in range(trials)]
        k = batch[0].truth.shape[1]
        best, peer = min(
            (np.mean([gen.distances(c.truth, fit(peers.hollow(c.weights), k)) for c in batch]), peer)
            for peer, fit in peers.MIXTURE_PEERS.items()
        )
        ours = np.mean([recover(binary, case)[0] for case in batch])
        yield Row(f"mixture error, {name}", f"{peer} {best:.3f}", f"{ours:.3f}", ours / best, target, at_most=True)


if __name__ == "__main__":
    races = {"speed": speed, "hard": hard, "mixtures": mixtures}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", choices=races)
    parser.add_argument("--binary", type=os.path.abspath)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for result in races[args.race](args.binary, args.seed):
        print(result, flush=True)
