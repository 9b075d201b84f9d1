"""How long `audit` takes on real repositories, and a random sample of its findings to judge.

    python -m benchmarks.findings_audit SAMPLE_SIZE CLONE[:PATH...] ...

The sample takes from the repositories in turn, each at random, so that one with many findings does not fill it.
"""

import json
import os
import random
import subprocess
import sys
from itertools import chain, islice, zip_longest
from pathlib import Path

from benchmarks.support import heading, row
from tests.processes import BIBWIKI


def audit(clone, *paths):
    before = os.times()
    done = subprocess.run([BIBWIKI, "audit", "--json", *paths], cwd=clone, capture_output=True, check=True)
    after, report = os.times(), json.loads(done.stdout)
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    row(Path(clone).name, report["pages_checked"], len(report["findings"]), after.elapsed - before.elapsed, processor)
    random.Random(0).shuffle(report["findings"])
    return [(Path(clone), finding) for finding in report["findings"]]


def show(number, clone, finding):
    line = (clone / finding["path"]).read_text(encoding="utf-8").split("\n")[finding["line"] - 1]
    column = line.find(finding["quote"])
    print(f"{number}. {clone.name}/{finding['path']}:{finding['line']}  {finding['message']}")
    print("   ", line[max(column - 120, 0) : column + len(finding["quote"]) + 80].strip())


if __name__ == "__main__":
    heading("Repository", "Pages", "Findings", "Seconds", "Processor seconds")
    found = [audit(*argument.split(":")) for argument in sys.argv[2:]]
    in_turn = filter(None, chain.from_iterable(zip_longest(*found)))
    for number, (clone, finding) in enumerate(islice(in_turn, int(sys.argv[1])), 1):
        show(number, clone, finding)
