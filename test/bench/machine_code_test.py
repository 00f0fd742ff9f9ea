#!/usr/bin/env python3
"""Fails if a machine-code row of the benchmark misses its target, or a known miss gets worse."""

import argparse
import sys
import tempfile
from pathlib import Path

import machine_code
from table import Row, markdown

# The worst ratios allowed where the target is missed; docs/performance.md says why it is.
KNOWN_MISSES = {"sm_90, heat stencil: instructions": 1.6, "sm_90, heat stencil: registers": 1.4}


def passes(row: Row) -> bool:
    if row.measure in KNOWN_MISSES and row.inlay and row.baseline:
        return row.inlay.value <= KNOWN_MISSES[row.measure] * row.baseline.value
    return row.verdict == "met"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inlay", type=Path, required=True)
    parser.add_argument("--nvcc", type=Path, required=True)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        jobs = machine_code.jobs(arguments.inlay, arguments.nvcc, Path(scratch))
        rows = [row for job in jobs for row in job.rows()]
    print(markdown(rows))
    return 0 if all(map(passes, rows)) else 1


if __name__ == "__main__":
    sys.exit(main())
