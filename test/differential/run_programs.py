#!/usr/bin/env python3
"""Checks whole programs, which make the ordinary call and the launch, and exit with 0 if they agree.

A program is one .cpp file, and NAME.yaml beside it is its configuration. It takes the comments of a
case (see case.py), and its .cu must pass the checks that run_cases.py makes of a case's.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from case import TEST_FOLDER, Case, find_cases
from cuda_check import check_object_file
from harness import Failure, argument_parser, open_harness
from launch_check import check_launched
from report import print_failures, print_total


def configured(program: Case) -> Case:
    config = program.sources[0].with_suffix(".yaml")
    return replace(program, config=tuple(config.read_text().splitlines())) if config.exists() else program


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--runtime", type=Path, required=True, help="libinlay_runtime.so")
    parser.add_argument("paths", nargs="*", type=Path, default=[TEST_FOLDER / "programs"], metavar="PATH")
    arguments = parser.parse_args()
    runtime = arguments.runtime.resolve()
    try:
        programs = [configured(program) for program in dict.fromkeys(find_cases(arguments.paths))]
    except OSError as error:
        parser.error(str(error))
    with open_harness(arguments) as basic, ThreadPoolExecutor(basic.jobs) as pool:
        further = [] if arguments.quick else [partial(check_object_file, arguments.nvcc)]
        harness = replace(basic, cuda_checks=[*basic.cuda_checks, *further])

        def check(program: Case) -> list[Failure]:
            return [f for mode in harness.modes for f in check_launched(harness, runtime, mode, program)]

        return print_total(len(programs), len(print_failures(chain.from_iterable(pool.map(check, programs)))))


if __name__ == "__main__":
    sys.exit(main())
