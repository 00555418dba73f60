"""Runs the coarsesbm command beside its Python peers on the same inputs, in one run.

    python race.py {speed,hard,mixtures} [--binary PATH] [--seed N]

Needs numpy, scipy, scikit-learn and pandas. Without --binary it prints the peers alone.
Unset OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE first, or the peers run slower than they can.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import product
from math import comb, log, nan
from pathlib import Path

import numpy as np
from scipy import io, sparse
from threadpoolctl import threadpool_limits

import instances as gen
import peers

P, Q = 500 * log(30000) / 30000, 50 * log(30000) / 30000  # the paper's Figure 2
DATA = Path(os.environ.get("BENCH_DATA", Path(__file__).parent / "data"))  # holds email-eu-core/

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
    return lambda s: gen.coarsened(*gen.labelled_graph(DATA / "email-eu-core", 6), r, s)


MIXTURES: dict[str, Maker] = {
    "mostly pure": lambda s: gen.mixed(300, 30, 5, 0.3, 0.05, 0.005, s),
    "well mixed": lambda s: gen.mixed(300, 30, 5, 1.0, 0.05, 0.005, s),
    "small c-nodes": lambda s: gen.mixed(400, 6, 4, 0.2, 0.1, 0.01, s),
    "untidy counts": lambda s: gen.untidy(5, 4, False, s),
    "untidy reals": lambda s: gen.untidy(6, 3, True, s),
    "email r=4": email(4),
    "email r=6": email(6),
}


def recover(binary: str | None, case: gen.Instance, *flags: object) -> tuple[np.ndarray, float]:
    """Each c-node's distance from the truth, and the seconds that the fit took."""
    m, k = case.truth.shape
    if binary is None:
        return np.full(m, nan), nan
    with tempfile.TemporaryDirectory() as folder:
        if sparse.issparse(case.weights):
            io.mmwrite(path := f"{folder}/w.mtx", case.weights, symmetry="symmetric")
        else:
            np.save(path := f"{folder}/w.npy", case.weights)
        command = [binary, "recover", path, "--json", "--k", str(k), *map(str, flags)]
        result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    rows = [row or [1 / k] * k for row in result["membership"]]
    return gen.distances(case.truth, np.array(rows)), result["seconds"]["fit"]


def wrong(distances: np.ndarray) -> float:
    return float(np.sign(distances.round(3)).mean())


def fastest_peer(case: gen.Instance, nu: int) -> tuple[float, float]:
    """Warm seconds and error of the quickest setting that matches the peer's best accuracy."""
    k = case.truth.shape[1]
    classes = sum(comb(k, size) for size in range(1, nu + 1))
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


def speed(binary: str | None, seed: int, cases: dict = SPEED) -> list[float]:
    """Peer time over ours; 0 where ours is the less accurate."""
    ratios = []
    for name, (nu, make) in cases.items():
        case = make(seed)
        peer_seconds, peer_error = fastest_peer(case, nu)
        runs = [recover(binary, case, "--nu", nu) for _ in range(3)]
        seconds, error = min(s for _, s in runs), wrong(runs[0][0])
        ratios.append(0 if error > peer_error + 0.0005 else peer_seconds / seconds)
        print(f"{name:18} peer {peer_seconds * 1e3:7.1f} ms, {peer_error:.2%} wrong; "
              f"ours {seconds * 1e3:7.1f} ms, {error:.2%} wrong; {ratios[-1]:.2f}x")
    return ratios


def hard(binary: str | None, seed: int, cases: list = HARD, trials: int = 10) -> list[float]:
    """Our share of wrong c-nodes over the genie's."""
    ratios = []
    for m, r, k, nu, p, q in cases:
        errors = []
        for trial in range(trials):
            case = gen.balanced(m, r, k, nu, p, q, seed + trial)
            clusters = peers.spectral_kmeans(
                peers.hollow(case.weights), k, len(gen.profiles(k, nu)), 10)
            errors.append((gen.genie_error(case, r, nu, p, q),
                           gen.cluster_error(case.truth, clusters),
                           wrong(recover(binary, case, "--nu", nu, "--r", r)[0])))
        genie, peer, ours = np.mean(errors, axis=0)
        ratios.append(ours / genie)
        print(f"m={m:<4} r={r} K={k} ν={nu} p={p:.3f} q={q:.3f}  genie {genie:.2%}  "
              f"peer {peer:.2%} ({peer / genie:.2f}x)  ours {ours:.2%} ({ratios[-1]:.2f}x)")
    return ratios


def mixtures(binary: str | None, seed: int, cases: dict = MIXTURES, trials: int = 5) -> list[float]:
    """Our mean total-variation error over the best peer's."""
    ratios = []
    for name, make in cases.items():
        batch = [make(seed + trial) for trial in range(trials)]
        k = batch[0].truth.shape[1]
        theirs = {
            peer: np.mean([gen.distances(c.truth, fit(peers.hollow(c.weights), k)) for c in batch])
            for peer, fit in peers.MIXTURE_PEERS.items()
        }
        ours = np.mean([recover(binary, case)[0] for case in batch])
        ratios.append(ours / min(theirs.values()))
        shown = "  ".join(f"{peer} {error:.3f}" for peer, error in theirs.items())
        print(f"{name:14} {shown}  ours {ours:.3f} ({ratios[-1]:.2f}x)")
    return ratios


if __name__ == "__main__":
    races = {"speed": speed, "hard": hard, "mixtures": mixtures}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", choices=races)
    parser.add_argument("--binary")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    races[args.race](args.binary, args.seed)
