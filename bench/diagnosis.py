"""Times `inquest diagnose` beside BARO's RobustScorer on the same metrics.

Usage: python bench/diagnosis.py INQUEST [INCIDENT_FOLDER...]   (needs `pip install fse-baro`)

Inquest is timed as a whole process: start-up, reading, diagnosis and the store.
BARO is timed warm and in process, on a table that is already in memory.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from baro.root_cause_analysis import robust_scorer

METRICS = ["cpu_percent", "memory_bytes", "latency_ms", "requests", "errors", "threads", "open_fds", "rx_bytes", "tx_bytes", "widgets"]


def median_seconds(work: Callable[[], object], runs: int) -> float:
    work()
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def write_large_table(path: Path, services: int, samples: int) -> int:
    """Writes noisy series with one service short of CPU, and returns the onset."""
    random = np.random.default_rng(1)
    names = [f"svc{i}_{metric}" for i in range(services) for metric in METRICS]
    values = random.uniform(10, 40, len(names)) * (1 + 0.05 * random.standard_normal((samples, len(names))))
    table = pd.DataFrame(values.round(3), columns=names)
    table.insert(0, "time", 1_700_000_000 + 60 * np.arange(samples))
    onset = samples - 30
    table.loc[onset:, "svc7_cpu_percent"] = 99.0
    table.loc[onset:, "svc7_latency_ms"] *= 20
    table.to_csv(path, index=False)
    return int(table["time"][onset])


def peak_megabytes(command: list[str]) -> float:
    """Asks GNU time, because a child of this process would be charged for the table it holds."""
    result = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    return int(result.stderr.split()[-1]) / 1024


def compare(name: str, inquest: str, metrics: Path, start: int, runs: int) -> None:
    command = [inquest, "diagnose", str(metrics), "--at", str(start), "--json"]
    table = pd.read_csv(metrics).ffill().fillna(0)
    ours = median_seconds(lambda: subprocess.run(command, capture_output=True, check=True), runs)
    theirs = median_seconds(lambda: robust_scorer(table, inject_time=start), runs)
    shape = f"{table.shape[1] - 1} x {len(table)}"
    print(f"{name:28} {shape:>14} {ours * 1000:9.0f} {theirs * 1000:9.0f} {theirs / ours:6.1f} {peak_megabytes(command):6.0f}")


def main() -> None:
    warnings.simplefilter("ignore")
    inquest, *folders = sys.argv[1:]
    print(f"{'incident':28} {'series x rows':>14} {'ours, ms':>9} {'BARO, ms':>9} {'ratio':>6} {'MB':>6}")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["INQUEST_STORE"] = os.path.join(scratch, "inquest.db")
        for folder in map(Path, folders):
            start = json.loads((folder / "incident.json").read_text())["start"]
            compare(f"{folder.parent.name}/{folder.name}", inquest, next(folder.glob("metrics.csv*")), start, runs=9)
        large = Path(scratch, "large.csv")
        compare("generated", inquest, large, write_large_table(large, services=1000, samples=1440), runs=3)


if __name__ == "__main__":
    main()
