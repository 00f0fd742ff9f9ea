#!/usr/bin/env python3
"""Measures what this machine can, and prints one Markdown table. Exits with 1 if a measurement fails."""

import argparse
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import launches
import machine_code
import transpiling
import workloads
from job import HERE, JobError, run
from table import markdown


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for the jobs to run")
    parser.add_argument("--list", action="store_true", help="only name the jobs")
    parser.add_argument("--verbose", action="store_true", help="show every variant's time and spread")
    parser.add_argument("--repetitions", type=int, default=15, help="of each workload's contenders")
    parser.add_argument("--programs", type=Path, default=HERE, help="the folder that has inlay_bench")
    arguments = parser.parse_args()
    if arguments.repetitions < 1:
        parser.error("there must be at least one repetition")
    try:
        arguments.filter = re.compile(arguments.filter)
    except re.error as error:
        parser.error(f"the filter is no regular expression: {error}")
    return arguments


def tool(programs: Path, name: str) -> Path | None:
    """CMake notes its path in the build folder. The folder that goes to a GPU has no tools."""
    note = programs / f"{name}.path"
    return Path(note.read_text()) if note.exists() else None


def processor() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"


def main(scratch: Path) -> int:
    arguments = parse_arguments()
    start = time.monotonic()
    os.environ["INLAY_CACHE_DIR"] = str(scratch / "cache")
    device = run([arguments.programs / "inlay_bench_first", "name"], INLAY_DEVICE="auto").stdout.strip()
    has_gpu = device != "cpu"

    timer = workloads.Timer(
        arguments.programs / "inlay_bench", scratch, arguments.repetitions, arguments.verbose
    )
    inlay, nvcc = (tool(arguments.programs, name) for name in ("inlay", "nvcc"))
    jobs = [
        *machine_code.jobs(inlay, nvcc, scratch),
        *workloads.jobs(timer, has_gpu),
        *launches.jobs(timer, arguments.programs, has_gpu),
        *transpiling.jobs(inlay, scratch),
    ]
    chosen = [job for job in jobs if arguments.filter.search(job.name)]
    if not chosen:
        raise JobError("the filter matches none of " + ", ".join(job.name for job in jobs))
    if arguments.list:
        print(*(job.name for job in chosen), sep="\n")
        return 0

    rows = [row for job in chosen for row in job.rows()]
    print(f"That took {time.monotonic() - start:.0f} s\n", file=sys.stderr)
    print(f"- GPU: {device if has_gpu else 'none'}\n- Processor: {processor()}\n\n{markdown(rows)}")
    return 1 if any(row.failed for row in rows) else 0


if __name__ == "__main__":
    try:
        with tempfile.TemporaryDirectory() as folder:
            sys.exit(main(Path(folder)))
    except JobError as error:
        sys.exit(f"bench: {error}")
