#!/usr/bin/env python3
"""Time the commands that work on a whole estate, and print a Markdown table.

usage: benches/estate.py [FOLDER]...

Without a folder it writes and times two estates, of 20 and of 200 queue managers. A given folder needs a
members.txt, and the queue managers, user and queue that `commands` names.
"""

import sys
from pathlib import Path

from commands import WORKLOADS, measure
from estate_dumps import write_estate

SIZES = (20, 200)


def commands(folder: Path) -> dict[str, list[str]]:
    source = ["--estate", str(folder), "--members", str(folder / "members.txt")]
    who = ["-m", "QM001", "--from", "QM002", "-u", "svc001"]
    return {
        "check reach": ["check", *source, *who, "reach", "queue", "T001.REQ.0000"],
        "who-can administer": ["who-can", *source, "administer", "qmgr"],
        "audit": ["audit", *source, "--format", "html"],
    }


def main() -> None:
    folders = [Path(name) for name in sys.argv[1:]]
    if not folders:
        folders = [WORKLOADS / f"estate-{size}" for size in SIZES]
        for folder, size in zip(folders, SIZES):
            write_estate(folder, size)
    compares = len(folders) > 1
    titles = ["command", *(folder.name for folder in folders), *(["time", "memory"] if compares else [])]
    print("|", " | ".join(titles), "|\n" + "|---" * len(titles) + "|")
    for name in commands(folders[0]):
        costs = [measure(commands(folder)[name]) for folder in folders]
        cells = [str(cost) for cost in costs]
        if compares:
            cells += costs[-1].growth_from(costs[0])
        print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
