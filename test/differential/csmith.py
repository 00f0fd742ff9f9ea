#!/usr/bin/env python3
"""Checks inlay, as run_cases.py does, on programs from Csmith.

A program's globals and functions become members of one local object. Seeds are skipped unless the
result is valid C++ that finishes quickly and prints the same under GCC and Clang.
With --keep DIR, seed N is DIR/csmith/seed_N.cpp.
"""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path

from case import Case, load_case
from harness import argument_parser, open_harness, seed_range
from process import StepError, run
from reference import reference_output
from report import print_failures, print_total

# Members of packed structs may be misaligned, which a GPU does not forgive.
_OPTIONS = ("--lang-cpp", "--no-argc", "--no-volatiles", "--no-packed-struct", "--max-funcs", "5")
_CLANG = ("clang++-22", "-ftrivial-auto-var-init=pattern")
_RUN_SECONDS = 1

# Csmith's initialisers narrow and its code is full of dead operands, by design.
_CASE = """\
// flags: -w -Wno-narrowing -I{include}
// warns
#include <inlay/inlay.hpp>

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>

#define STATIC static
#define FUNC_NAME(name) (safe_##name)
#define UNDEFINED(value) (value)
#define LOG_INDEX
#define LOG_EXEC
#include <safe_math.h>
{types}
struct Program {{
{variables}
{functions}
  uint64_t checksum = 0;
  void mix(uint64_t value) {{ checksum = checksum * 1099511628211u + value; }}
  void run() {{
    int i, j, k;
{run}
  }}
}};

INLAY_ENTRY_POINT void probe(long long* out) {{
  Program program;
  program.run();
  out[0] = program.checksum;
}}
"""


def between(text: str, start: str, end: str) -> str:
    _, found_start, rest = text.partition(start)
    middle, found_end, _ = rest.partition(end)
    if not (found_start and found_end):
        raise SystemExit(f"Csmith's output has no '{start}' followed by '{end}'")
    return middle


def case_text(program: str, include: Path) -> str:
    # After a comma operator, NULL is an integer.
    program = program.replace("NULL", "nullptr")

    def section(title: str, end: str) -> str:
        return re.sub(r"^static ", "", between(program, f"/* --- {title} --- */", end), flags=re.MULTILINE)

    main = between(program, "crc32_gentab();\n", "    platform_main_end")
    main = re.sub(r".*if \(print_hash_value\).*\n", "", main)
    return _CASE.format(
        include=include,
        types=section("Struct/Union Declarations", "/* --- GLOBAL"),
        variables=section("GLOBAL VARIABLES", "/* --- FORWARD"),
        functions=section("FUNCTIONS", "int main"),
        run=re.sub(r'transparent_crc\((.*), ".*", print_hash_value\)', r"mix(\1)", main),
    )


def make_case(include: Path, work: Path, seed: int) -> Case | None:
    path = work / "csmith" / f"seed_{seed}.cpp"
    path.write_text(case_text(run("csmith", "csmith", "--seed", seed, *_OPTIONS), include))
    case = load_case(path)
    try:
        from_clang = reference_output(case, work, _CLANG, _RUN_SECONDS)
        return case if reference_output(case, work, timeout=_RUN_SECONDS) == from_clang else None
    except StepError:
        return None


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--seeds", type=seed_range, required=True, metavar="A:B", help="A up to B - 1, or A")
    parser.add_argument("--include", type=Path, default="/usr/include/csmith", help="Csmith's headers")
    arguments = parser.parse_args()
    make = partial(make_case, arguments.include.resolve())
    with open_harness(arguments) as harness:
        folder = harness.work / "csmith"
        folder.mkdir(parents=True, exist_ok=True)
        try:
            # The first run writes a platform.info into the current folder, and later runs read it.
            with chdir(folder), ThreadPoolExecutor(harness.jobs) as pool:
                run("csmith", "csmith", "--seed", 0, *_OPTIONS)
                cases = [case for case in pool.map(partial(make, harness.work), arguments.seeds) if case]
        except StepError as error:
            raise SystemExit(error.summary()) from error
        print(f"kept {len(cases)} of {len(arguments.seeds)} seeds", flush=True)
        return print_total(len(cases), len(print_failures(harness.check(cases, batch_size=4))))


if __name__ == "__main__":
    sys.exit(main())
