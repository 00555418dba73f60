"""Prints the median seconds of a cell in a real kernel: kernel/run python bench/time_cell.py."""

import statistics
import time

from jupyter_client.manager import run_kernel

# Each run has another seed, so that Go must compile and link the cell again.
CELL = """%%
model := coarsesbm.Model{M: 400, R: 50, K: 5, Nu: 2, P: 0.172, Q: 0.0172}
w := show.Must(model.Sample(SEED)).Weights
show.Estimate(w, show.Must(infer.Balanced(w, infer.Options{K: 5, Nu: 2})), nil)
"""

times = []
with run_kernel(kernel_name="coarsesbm") as kernel:
    for _ in range(8):
        messages: list[dict] = []
        start = time.perf_counter()
        reply = kernel.execute_interactive(CELL.replace("SEED", str(time.time_ns())), output_hook=messages.append)
        times.append(time.perf_counter() - start)
        if reply["content"]["status"] != "ok" or not any(m["msg_type"] == "display_data" for m in messages):
            raise SystemExit(f"The cell drew nothing: {[m['content'] for m in messages]}")
print(statistics.median(times[1:]))
