"""Times `inquest diagnose` on generated logs of each form, in turns with drain3 on the same lines.

Usage: against_drain3.py [MEGABYTES]   (1000 by default)

Inquest is timed as a whole process. drain3 is timed on mining alone: the messages are in memory, without their times.
"""

import json
import os
import sys
import tempfile
from itertools import islice
from pathlib import Path

import inputs
from drain3 import TemplateMiner
from drain3.masking import MaskingInstruction
from drain3.template_miner_config import TemplateMinerConfig
from measure import Cost, command, heading, in_process, median, row

DRAIN3_LINES = 150_000  # its rate is steady, and a gigabyte would take minutes
TURNS = 3


def message(line: str) -> str:
    return "{logger} {msg}".format_map(json.loads(line)) if line[0] == "{" else line.split(" ", 1)[1]


def drain3(messages: list[str]) -> Cost:
    config = TemplateMinerConfig()
    config.masking_instructions = [MaskingInstruction(r"\d+", "NUM")]
    miner = TemplateMiner(config=config)
    return in_process(lambda: all(map(miner.add_log_message, messages)))


def main() -> None:
    megabytes = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    heading("Lines", "Inquest", "Lines a second", "drain3's", "Ratio: wall, CPU")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["INQUEST_STORE"] = os.path.join(folder, "inquest.db")
        path = Path(folder, "shop.log")
        for form in inputs.LOG_FORMS:
            lines = inputs.logs(path, megabytes * 10**6, form)
            with path.open() as log:
                messages = [message(line) for line in islice(log, DRAIN3_LINES)]
            turns = [(command("diagnose", path, "--at", inputs.ONSET), drain3(messages)) for _ in range(TURNS)]
            ours, theirs = map(median, zip(*turns, strict=True))
            scale = lines / len(messages)
            rates = f"{lines / ours.wall:,.0f}", f"{len(messages) / theirs.wall:,.0f}"
            row(f"{lines:,} {form}", ours, *rates, f"{scale * theirs.wall / ours.wall:.1f}, {scale * theirs.cpu / ours.cpu:.1f}")


if __name__ == "__main__":
    main()
