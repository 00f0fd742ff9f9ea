#!/usr/bin/env python3
"""Checks that generated CUDA computes what the C++ it came from computes.

The reference is the case built by g++ as ordinary C++. In each inline mode the .cu must have no
virtual function, #include or indirect call, compile without warnings under nvcc and NVRTC, and print
what the reference prints when built for the host under sanitizers. Only --inline=none may leave a
cycle of calls. case.py describes a case.
"""

import sys
from dataclasses import replace
from pathlib import Path

from case import TEST_FOLDER, find_cases
from harness import argument_parser, open_harness
from report import print_failures, print_total


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("cases", nargs="*", type=Path, default=[TEST_FOLDER / "cases"], metavar="CASE|FOLDER")
    parser.add_argument("--flag", action="append", default=[], help="one more for each case's compiler")
    parser.add_argument(
        "--skip", action="append", default=[], metavar="FOLDER/NAME", help="a case to leave out"
    )
    arguments = parser.parse_args()
    try:
        found = dict.fromkeys(case for case in find_cases(arguments.cases) if case.name not in arguments.skip)
        cases = [replace(case, flags=(*case.flags, *arguments.flag)) for case in found]
    except OSError as error:
        parser.error(str(error))
    with open_harness(arguments) as harness:
        return print_total(len(cases), len(print_failures(harness.check(cases))))


if __name__ == "__main__":
    sys.exit(main())
