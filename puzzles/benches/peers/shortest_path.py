"""The peer of the `files` benchmark: numpy reads an edge list, and scipy finds the distances.

It prints the distance to the last node, the seconds and the peak memory in KiB. Starting Python and
importing the libraries are not timed.
"""

import sys
import time
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra


def distance_to_last(path: str) -> int:
    edges = np.loadtxt(path, dtype=np.int32)
    nodes = int(edges[:, :2].max()) + 1
    graph = csr_array((edges[:, 2], (edges[:, 0], edges[:, 1])), shape=(nodes, nodes))
    del edges
    return int(dijkstra(graph, indices=[0])[0, -1])


def peak_kibibytes() -> str:
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return next((line.split()[1] for line in lines if line.startswith("VmHWM:")), "NaN")


if __name__ == "__main__":
    began = time.perf_counter()
    answer = distance_to_last(sys.argv[1])
    print(answer, time.perf_counter() - began, peak_kibibytes())
