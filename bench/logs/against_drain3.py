"""Time `inquest observe` on a generated log, beside drain3 on the same lines.

Usage: python against_drain3.py INQUEST [MEGABYTES]   (needs `pip install drain3`)
"""

import random
import resource
import subprocess
import sys
import tempfile
import time
from itertools import islice, product
from pathlib import Path

from drain3 import TemplateMiner
from drain3.masking import MaskingInstruction
from drain3.template_miner_config import TemplateMinerConfig

NOUNS = ["order", "cart", "invoice", "session", "parcel", "refund", "coupon", "account"]
VERBS = ["created", "loaded", "saved", "checked", "expired"]
TAILS = [
    "id={id} in {n} ms for customer {n}",
    "from 10.0.{octet}.{octet}:{n} after {n} attempts",
    'with {{"id": "{id}", "items": [{n}, {n}], "note": "left at the door"}}',
]
STATEMENTS = [
    f"INFO [worker-{{octet}}] shop.{noun.title()}Service {verb} {noun} {tail}"
    for noun, verb, tail in product(NOUNS, VERBS, TAILS)
]
DRAIN3_LINES = 300_000  # its rate is steady, and a gigabyte would take minutes


def generate(path: Path, size: int) -> int:
    """Write about size bytes of lines, a millisecond apart, and return how many."""
    rng = random.Random(1)
    lines = written = 0
    with path.open("w") as out:
        while written < size:
            second = time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(1_700_000_000 + lines // 1000))
            for milli in range(1000):
                bits = rng.getrandbits(64)
                text = rng.choice(STATEMENTS).format(id=f"{bits:016x}", n=bits % 9973, octet=bits % 251)
                written += out.write(f"{second}.{milli:03}Z {text}\n")
            lines += 1000
    return lines


def time_inquest(binary: str, path: Path, lines: int) -> float:
    start = time.perf_counter()
    subprocess.run([binary, "observe", str(path)], check=True, stdout=subprocess.DEVNULL)
    wall = time.perf_counter() - start
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime
    print(f"inquest: {lines} lines, {wall:.1f} s wall, {cpu:.1f} s CPU, {usage.ru_maxrss // 1024} MB")
    return lines / cpu


def time_drain3(path: Path) -> float:
    """Time mining alone: the lines are in memory, with their times already cut off."""
    config = TemplateMinerConfig()
    config.masking_instructions = [MaskingInstruction(r"\d+", "NUM")]
    miner = TemplateMiner(config=config)
    with path.open() as log:
        messages = [line.split(" ", 1)[1] for line in islice(log, DRAIN3_LINES)]
    start = time.process_time()
    for message in messages:
        miner.add_log_message(message)
    cpu = time.process_time() - start
    print(f"drain3:  {len(messages)} lines, {cpu:.1f} s CPU, {len(miner.drain.clusters)} of {len(STATEMENTS)} templates")
    return len(messages) / cpu


def main() -> None:
    megabytes = int(sys.argv[2]) if len(sys.argv) > 2 else 1000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shop.log")
        lines = generate(path, megabytes * 1_000_000)
        ours, theirs = time_inquest(sys.argv[1], path, lines), time_drain3(path)
    print(f"lines per CPU second: {ours:,.0f} against {theirs:,.0f}, {ours / theirs:.1f} times")


if __name__ == "__main__":
    main()
