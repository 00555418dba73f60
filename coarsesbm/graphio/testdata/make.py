"""Writes this folder's files with the libraries that users write theirs with.

Needs numpy, scipy, pandas, openpyxl and networkx. Every file holds FLOWS.
"""

import networkx as nx
import numpy as np
import pandas as pd
from scipy import io, sparse

NAMES: list[str] = ["Ash", "Île & Co", "=1+1", "Oak Park"]
FLOWS: np.ndarray = np.array([[7, 2, 0, 1], [3, 0, 5, 0], [0, 4, 9, 200], [6, 0, 8, 0]])
TABLE: pd.DataFrame = pd.DataFrame(FLOWS, NAMES, NAMES)

for name, dtype in {"f8": "<f8", "f2": "<f2", "i8": "<i8", "u1": "u1", "big": ">f4"}.items():
    np.save(f"bare-{name}.npy", FLOWS.astype(dtype))
np.save("bare-fortran.npy", np.asfortranarray(FLOWS.astype(">i2")))
np.savez_compressed("bare-dense.npz", flows=FLOWS, sizes=np.arange(4))
np.savetxt("bare.txt.gz", FLOWS)
for form in ("csr", "csc", "coo"):
    sparse.save_npz(f"bare-{form}.npz", sparse.coo_array(FLOWS).asformat(form), form != "csc")
io.mmwrite("bare-array.mtx", FLOWS)
io.mmwrite("bare-coordinate.mtx", sparse.coo_array(FLOWS.astype(float)))
io.savemat("bare-dense.mat", {"W": FLOWS.astype(np.uint8)})
io.savemat("bare-sparse.mat", {"W": sparse.csc_array(FLOWS.astype(float))}, do_compression=True)
io.savemat("bare-struct.mat", {"Problem": {"id": 3, "A": FLOWS}}, do_compression=True)
io.savemat("named-cells.mat", {"W": FLOWS, "areas": np.array(NAMES, dtype=object)}, do_compression=True)
io.savemat("named-chars.mat", {"W": FLOWS, "areas": NAMES})
io.savemat("several.mat", {"before": FLOWS.T, "after": FLOWS, "complex": 1j * FLOWS, "wide": FLOWS[:2]})
TABLE.to_csv("named.csv")
TABLE.to_csv("named-utf16.tsv", sep="\t", encoding="utf-16")
with pd.ExcelWriter("named.xlsx") as book:
    pd.DataFrame(["Flows, in thousands"]).to_excel(book, sheet_name="Read me", index=False, header=False)
    TABLE.rename(index={"=1+1": "'=1+1"}, columns={"=1+1": "'=1+1"}).to_excel(book, sheet_name="Flows", startrow=1, startcol=1)
with pd.ExcelWriter("several.xlsx") as book:
    pd.DataFrame(FLOWS.T).to_excel(book, sheet_name="before")
    pd.DataFrame(FLOWS).to_excel(book, sheet_name="after")
pd.DataFrame({"node": ["a", "b", "c"], "group": [2, 1, 2]}).to_excel("groups.xlsx", index=False)
graph = nx.from_pandas_adjacency(TABLE, nx.DiGraph)
nx.write_graphml(graph, "named.graphml")
nx.write_gml(graph, "named.gml.gz")
nx.write_pajek(graph, "named.net")
