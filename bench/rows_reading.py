"""Reading a file, beside the quickest reader among numpy, pandas and scipy."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import io, sparse

import instances
from harness import Bench, Row, best_time, speedup

TARGET = 2
Readers = dict[str, Callable[[], object]]


def write_inputs(folder: Path, seed: int) -> None:
    dense = instances.balanced(3000, 10, 8, 2, 0.17, 0.017, seed).weights
    np.savetxt(folder / "matrix.csv", dense, fmt="%d", delimiter=",")
    io.mmwrite(folder / "matrix.mtx", dense, symmetry="general")
    graph = instances.sparse_pure(100_000, 10, 40, 20, seed).weights
    io.mmwrite(folder / "edges.mtx", graph, symmetry="symmetric")
    upper = sparse.triu(graph).tocoo()
    edges = pd.DataFrame({"source": upper.row, "target": upper.col, "weight": upper.data})
    edges.to_csv(folder / "edges.csv", index=False)


def csv_readers(path: Path, header: bool) -> Readers:
    """The peers are told that the cells are small integers, and build no graph from them."""
    return {
        "numpy loadtxt": lambda: np.loadtxt(path, np.int32, delimiter=",", skiprows=int(header)),
        "pandas read_csv": lambda: pd.read_csv(path, dtype=np.int32, header=0 if header else None),
    }


def rows(bench: Bench) -> Iterator[Row]:
    warnings.filterwarnings("ignore", "The default value for `spmatrix`")
    folder = bench.folder / "reading"
    folder.mkdir()
    write_inputs(folder, bench.seed)
    ours = bench.go("./coarsesbm/graphio", "^BenchmarkRead$", GRAPH_FILES=folder)
    jobs: list[tuple[str, str, Readers]] = [
        ("reading a CSV matrix, 3,000²", "matrix.csv", csv_readers(folder / "matrix.csv", False)),
        ("reading an edge list, 2 M edges", "edges.csv", csv_readers(folder / "edges.csv", True)),
        ("reading Matrix Market, 3,000²", "matrix.mtx", {"scipy mmread": lambda: io.mmread(folder / "matrix.mtx")}),
        ("reading Matrix Market into sparse rows, 2 M edges", "edges.mtx",
         {"scipy mmread, tocsr": lambda: io.mmread(folder / "edges.mtx").tocsr()}),
        ("the same, where the peer stops at a list of entries", "edges.mtx",
         {"scipy mmread": lambda: io.mmread(folder / "edges.mtx")}),
    ]
    for job, name, readers in jobs:
        seconds, peer = min((best_time(read), peer) for peer, read in readers.items())
        yield speedup(job, peer, seconds, ours[f"Read/{name}"], TARGET)
