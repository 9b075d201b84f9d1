"""The findings that each of a repository's latest commits gets, as lines of JSON to draw a sample from.

    python -m benchmarks.findings_commits COMMITS CLONE[:FOLDER] ...

Each commit is judged with the pages as they stood before it, so the authors' own edit is hidden. A page that the
commit moved or deleted is left out.
"""

import json
import sys
from pathlib import Path

from benchmarks.findings_recall import found_at, git, pages_at


def findings(count, clone, folder=""):
    for commit in git(clone, "rev-list", "--first-parent", "--min-parents=1", f"-{count}", "HEAD").split():
        for path, of_page in found_at(clone, commit, pages_at(clone, f"{commit}^", folder)).items():
            if git(clone, "ls-tree", commit, "--", path):
                yield from ({"repository": Path(clone).name, "path": path, **vars(finding)} for finding in of_page)


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        for finding in findings(int(sys.argv[1]), *argument.split(":")):
            print(json.dumps(finding), flush=True)
