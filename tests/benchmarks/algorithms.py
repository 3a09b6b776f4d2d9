"""Time the algorithms beside their rivals, check that the answers agree, and print the tables.

Needs the `bench` extra, and Linux or macOS. Each contender runs in a process of its own.
"""

import argparse
import platform
import subprocess
import sys
import time
import timeit
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from course_lib import NeighborTable
from tests.benchmarks.jobs import GROWING, JOBS
from tests.benchmarks.loading import peak_bytes
from tests.search.samples import EVERYDAY_KINDS, gaussian

LIBRARIES = [
    "numpy",
    "scipy",
    "scikit-learn",
    "pandas",
    "fastcluster",
    "quitefastmst",
    "pykdtree",
    "faiss-cpu",
]
EVERY_JOB = JOBS + GROWING


class Run(NamedTuple):
    seconds: float
    megabytes: float
    answer: np.ndarray

    def agrees(self, other):
        return np.allclose(self.answer, other.answer, rtol=1e-6, atol=1e-5)


def measure(number, name, kind, seed, size, tamed):
    job = EVERY_JOB[number]
    contender = ({"ours": job.ours} | job.peers | job.specialists)[name]
    points = kind(np.random.default_rng(seed), size, job.features)
    if tamed:
        points = (points - np.median(points, axis=0)).clip(-1000, 1000)
    arguments = job.prepare(points)
    contender(**job.prepare(points[:300]))  # Imports and thread pools are paid for only once.
    before, times = reset_peak(), []
    while (len(times) < 2 and sum(times) < 3) or sum(times) < 0.4:
        answer = None
        start = time.perf_counter()
        answer = contender(**arguments)
        times.append(time.perf_counter() - start)
    megabytes = max(0, peak_bytes() - before) / 1e6
    return Run(min(times), megabytes, np.asarray(answer)[:100_000])


def reset_peak():
    """Forget the memory that making the points took, where the system allows."""
    if sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")
    return peak_bytes()


def run(job, name, kind, seed, size=None, tamed=False):
    context = get_context("forkserver")
    context.set_forkserver_preload(["tests.benchmarks.jobs"])
    with ProcessPoolExecutor(1, context) as pool:
        arguments = EVERY_JOB.index(job), name, kind, seed, size or job.size, tamed
        return pool.submit(measure, *arguments).result()


def ratio(ours, theirs):
    return f"{theirs.seconds / ours.seconds:,.1f}" + ("" if ours.agrees(theirs) else "†")


def compare(job, seed):
    """Print the job's row, and return the rows for its specialists."""
    cells, specialists = dict.fromkeys(EVERYDAY_KINDS, ""), []
    for kind in job.kinds:
        ours = run(job, "ours", kind, seed)
        peers = {name: run(job, name, kind, seed) for name in job.peers}
        for name, peer in peers.items():
            # Rounding far from the origin is the only excuse for a different answer.
            tamed = partial(run, job, kind=kind, seed=seed, tamed=True)
            if not (ours.agrees(peer) or tamed("ours").agrees(tamed(name))):
                sys.exit(f"{job.title}, {kind.__name__}: our answer differs from {name}'s")
        name = min(peers, key=lambda name: peers[name].seconds)
        cells[kind] = ratio(ours, peers[name])
        if kind is gaussian:
            memory = f"{ours.megabytes:,.0f} / {peers[name].megabytes:,.0f}"
            first = [job.title, name, milliseconds(ours), memory]
            specialists = [
                (job.title, name, ratio(ours, run(job, name, kind, seed)))
                for name in job.specialists
            ]
    row(*first, *cells.values())
    return specialists


def grow(job, seed):
    small, large = (run(job, "ours", gaussian, seed, size) for size in (job.size // 10, job.size))
    times = f"{milliseconds(small)} → {milliseconds(large)}"
    row(job.title, times, f"{small.megabytes:,.0f} → {large.megabytes:,.0f}")


def time_lookups():
    for size in (500, 5_000):
        table = NeighborTable(gaussian(np.random.default_rng(0), size, 16))
        seconds = min(timeit.repeat(partial(table.nearest, size // 2), number=1000))
        print(f"A query of a NeighborTable of {size:,}: {1000 * seconds:.1f} µs")


def time_imports():
    for line in ("import numpy", "import course_lib", "from course_lib import nearest, z_scores"):
        code = f"from time import perf_counter as now; start = now(); {line}; print(now() - start)"
        runs = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
        print(f"{line}: {1000 * min(runs):.0f} ms")


def milliseconds(run):
    return f"{1000 * run.seconds:,.{2 if run.seconds < 0.01 else 0}f}"


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run the jobs with this in their title")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {psutil.cpu_count()} cores")
    print(", ".join(f"{name} {version(name)}" for name in LIBRARIES))

    kinds = [kind.__name__.replace("_", " ").capitalize() for kind in EVERYDAY_KINDS]
    heading("Job", "Rival", "Our ms", "MB, ours / theirs", *kinds)
    specialists = [compare(job, options.seed) for job in JOBS if options.only in job.title]
    heading("Job", "Specialist", "Its time ÷ ours")
    for cells in chain(*specialists):
        row(*cells)
    heading("From a tenth of this size", "ms", "MB")
    for job in GROWING:
        if options.only in job.title:
            grow(job, options.seed)
    print()
    time_lookups()
    time_imports()
