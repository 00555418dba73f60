"""The fastest peer as a user would run it: python peer_script.py FILE K CLASSES OUT."""

import sys

import numpy as np
from scipy import io
from scipy.sparse.linalg import eigsh
from sklearn.cluster import KMeans

path, k, classes, out = sys.argv[1:]
if path.endswith(".npy"):
    w = np.load(path).astype(np.float32)
    np.fill_diagonal(w, 0)
else:
    w = io.mmread(path).tocsr().astype(np.float32)
values, vectors = eigsh(w, int(k), tol=1e-3)
np.savetxt(out, KMeans(int(classes), n_init=1).fit_predict(vectors * np.abs(values)), fmt="%d")
