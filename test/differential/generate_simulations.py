#!/usr/bin/env python3
"""Checks inlay on random simulations, whose launches write the members of objects and keep them resident.

Several seeds share a file, and those of a file that fails are checked again singly; with --keep DIR,
seed N is then DIR/simulations/seeds_N_to_N.cpp. The files take turns at the inline modes.
"""

import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from case import load_case
from harness import Failure, Harness, argument_parser, open_harness, seed_range
from launch_check import check_launched
from random_simulation import PRELUDE, Simulation
from report import print_failures, print_total

SEEDS_PER_FILE = 10


def check(harness: Harness, runtime: Path, mode: str, seeds: Sequence[int]) -> list[Failure]:
    lines = ["// flags: -D_GLIBCXX_USE_TBB_PAR_BACKEND=0", "// config: bindings:"]
    lines += [f'// config:   program{seed}::Agent: "*"' for seed in seeds]
    lines.append(PRELUDE)
    for seed in seeds:
        lines += [f"namespace program{seed} {{", *Simulation(seed).lines, "}"]
    results = " & ".join(f"program{seed}::agrees()" for seed in seeds)
    path = harness.work / "simulations" / f"seeds_{seeds[0]}_to_{seeds[-1]}.cpp"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([*lines, f"int main() {{ return !({results}); }}\n"]))
    return check_launched(harness, runtime, mode, load_case(path))


def count_failures(harness: Harness, runtime: Path, turn: int, seeds: range) -> int:
    mode = harness.modes[turn % len(harness.modes)]
    failures = check(harness, runtime, mode, seeds)
    if not failures:
        return 0
    singly = sum(
        len(seeds) > 1 and bool(print_failures(check(harness, runtime, mode, [seed]))) for seed in seeds
    )
    if not singly:  # a fault that shows only in company is reported for the whole file
        print_failures(failures)
    return singly or len(seeds)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--runtime", type=Path, required=True, help="libinlay_runtime.so")
    parser.add_argument("--seeds", type=seed_range, required=True, metavar="A:B", help="A up to B - 1, or A")
    arguments = parser.parse_args()
    seeds: range = arguments.seeds
    groups = [seeds[first : first + SEEDS_PER_FILE] for first in range(0, len(seeds), SEEDS_PER_FILE)]
    with open_harness(arguments) as harness, ThreadPoolExecutor(harness.jobs) as pool:
        count = partial(count_failures, harness, arguments.runtime.resolve())
        return print_total(len(seeds), sum(pool.map(count, range(len(groups)), groups)))


if __name__ == "__main__":
    sys.exit(main())
