#!/usr/bin/env python3
"""Checks inlay, as run_cases.py does, on random programs with interfaces, bindings and side effects.

Parsing <memory> costs more than a program does, so several seeds share one case. The seeds of a
case that fails are checked again singly; with --keep DIR, seed N is then DIR/generated/seed_N.cpp.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from case import Case, load_case
from harness import Failure, argument_parser, open_harness, seed_range
from random_code import PRELUDE
from random_program import Program
from reference import SANITIZING_CXX
from report import print_failures, print_total

SEEDS_PER_CASE = 18
# These checks would double the time to compile, and the programs do no pointer arithmetic.
_CXX = (*SANITIZING_CXX, "-fno-sanitize=vptr,null,alignment,pointer-overflow", "-fno-exceptions")


def case_text(seeds: Sequence[int]) -> str:
    programs = [Program(seed, f"program{seed}", f"probe.suite.root{seed}") for seed in seeds]
    lines = ["// bind: Suite=Seeds", "// config: bindings:"]
    lines += [f"// config:   {key}: {cls}" for program in programs for key, cls in program.bindings.items()]
    lines += ["#include <inlay/inlay.hpp>", "", PRELUDE]
    for program in programs:
        lines += [f"namespace {program.namespace} {{", *program.lines, "}", ""]
    lines += ["struct Suite {", "  virtual void run(long long* out) const = 0;", "};", ""]
    lines.append("struct Seeds : Suite {")
    for seed, program in zip(seeds, programs, strict=True):
        lines.append(f"  const {program.namespace}::{program.root_interface}* root{seed} = {program.root};")
    lines += ["  void run(long long* out) const override {", "    for (unsigned n = 0; n < 4; ++n) {"]
    for k, (seed, program) in enumerate(zip(seeds, programs, strict=True)):
        call = f"{program.namespace}::run(log, *root{seed}, n)"
        lines.append(f"      {{ Log log; log.note({call}); out[{k}] = out[{k}] * 31 + log.hash; }}")
    lines += ["    }", "  }", "};", ""]
    lines.append("INLAY_ENTRY_POINT void probe(const Suite& suite, long long* out) { suite.run(out); }\n")
    return "\n".join(lines)


def write_case(seeds: Sequence[int], work: Path) -> Case:
    name = f"seed_{seeds[0]}" if len(seeds) == 1 else f"seeds_{seeds[0]}_to_{seeds[-1]}"
    path = work / "generated" / f"{name}.cpp"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(case_text(seeds))
    return load_case(path)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--seeds", type=seed_range, required=True, metavar="A:B", help="A up to B - 1, or A")
    arguments = parser.parse_args()
    seeds: range = arguments.seeds
    with open_harness(arguments, _CXX) as harness:
        groups = [seeds[first : first + SEEDS_PER_CASE] for first in range(0, len(seeds), SEEDS_PER_CASE)]
        packs = {write_case(group, harness.work): group for group in groups}
        failed_packs: dict[Case, list[Failure]] = {}
        for failure in harness.check(list(packs), batch_size=1):
            failed_packs.setdefault(failure.case, []).append(failure)

        failed = 0
        for pack, failures in failed_packs.items():
            singles = [write_case([seed], harness.work) for seed in packs[pack]]
            # A fault that shows only in company is reported for the whole case.
            failed += len(print_failures(harness.check(singles)) or print_failures(failures))
    return print_total(len(seeds), failed)


if __name__ == "__main__":
    sys.exit(main())
