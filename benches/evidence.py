#!/usr/bin/env python3
"""Time `simulate --log` on each form of evidence, at two sizes, and print a Markdown table.

usage: benches/evidence.py [MEGABYTES [FORM]...]

Each log repeats a sample with other times, process ids, connections and addresses. It is written
below `target/tmp`, and removed again.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from commands import AUTHZ, TARGET, Cost

SAMPLES = Path(__file__).resolve().parent.parent / "samples"
EVIDENCE = SAMPLES / "evidence"
POLICY = ["-f", str(EVIDENCE / "policy.mqsc"), "--members", str(EVIDENCE / "members.ldif")]
# What differs between two runs of one program, and what stands in its place.
VARYING = [
    (r"2026([-/])03\1\d\d", r"2026\g<1>03\g<1>%(day)02d"),
    (r"\b2388\b", "%(number)d"),
    (r"317AB269(?=00[0-9A-F]{6}\))", "%(number)08X"),
    (r"317A B269", "%(high)04X %(low)04X"),
    (r"192\.0\.2\.2\d", "192.0.2.%(host)d"),
]


class Form(NamedTuple):
    sample: Callable[[], str]
    opening: str = ""
    between: str = ""
    closing: str = ""


def text(*names: str) -> Callable[[], str]:
    return lambda: "".join((EVIDENCE / name).read_text() for name in names)


def objects(name: str) -> Iterator[object]:
    rest, decoder = (EVIDENCE / name).read_text().strip(), json.JSONDecoder()
    while rest:
        value, end = decoder.raw_decode(rest)
        yield value
        rest = rest[end:].strip()


def compact(name: str) -> Callable[[], str]:
    return lambda: ",".join(json.dumps(value, separators=(",", ":")) for value in objects(name))


def never_closed() -> str:
    """Connections that never end, so that their handles pile up."""
    return text("activity-verbose.txt")().replace("MQXF_DISC", "MQXF_CMIT")


FORMS = {
    "events": Form(text("amqsevt.txt")),
    "events-json": Form(text("amqsevt.json")),
    "events-array-on-one-line": Form(compact("amqsevt.json"), "[", ",", "]"),
    "trace": Form(text("activity-verbose.txt")),
    "trace-never-closed": Form(never_closed),
    "trace-summary": Form(text("activity-summary.txt")),
    "trace-json": Form(text("activity.json")),
    "displays": Form(text("display-conn.txt", "display-status.txt")),
    "error-log": Form(text("passwords.LOG", "../logs/AMQERR01.LOG")),
    "error-log-json": Form(text("passwords.json")),
}


def write(path: Path, form: Form, megabytes: int) -> None:
    template = form.sample().replace("%", "%%")
    for pattern, replacement in VARYING:
        template = re.sub(pattern, replacement, template)
    with path.open("w") as log:
        size = log.write(form.opening)
        for number in count(1):
            high, low = divmod(number, 1 << 16)
            values = {"number": number, "high": high, "low": low, "day": number % 28 + 1, "host": number % 250 + 1}
            size += log.write(template % values)
            if size >= megabytes * 1_000_000:
                break
            log.write(form.between)
        log.write(form.closing)


def measure(path: Path) -> Cost:
    """Processor time, since the reading is one thread and other work on the machine should not count."""
    words = [str(AUTHZ), "simulate", *POLICY, "--log", str(path)]
    child = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
        sys.exit(f"failed: {' '.join(words)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def main() -> None:
    megabytes = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    sizes = [megabytes // 10, megabytes]
    path = TARGET / "tmp" / "evidence.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    print(f"| form | {sizes[0]} MB | {sizes[1]} MB | MB/s |\n|---|---|---|---|")
    try:
        for name in sys.argv[2:] or FORMS:
            costs = []
            for size in sizes:
                write(path, FORMS[name], size)
                costs.append(measure(path))
            print(f"| {name} | {costs[0]} | {costs[1]} | {megabytes / costs[1].seconds:.0f} |", flush=True)
    finally:
        path.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
