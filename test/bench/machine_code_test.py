#!/usr/bin/env python3
"""Fails if a machine-code row of the benchmark misses its target."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

import machine_code
from table import markdown


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", type=re.compile, help="picks the jobs to run")
    parser.add_argument("--inlay", type=Path, required=True)
    parser.add_argument("--nvcc", type=Path, required=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        jobs = machine_code.jobs(arguments.inlay, arguments.nvcc, Path(scratch))
        rows = [row for job in jobs if arguments.filter.search(job.name) for row in job.rows()]
    print(markdown(rows))
    return 0 if rows and all(row.verdict in ("met", "") for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
