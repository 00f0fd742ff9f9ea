#!/usr/bin/env python3
"""Checks inlay on random programs with parallel loops: each must agree with the ordinary call, or be refused.

Several seeds share a file. The files take turns at the inline modes, and at two ways to launch: in place,
and through inlay::verify, which works on copies, watches their bounds and runs the blocks backwards.
With --keep DIR, seed N alone is DIR/loops/seeds_N_to_N.cpp; --in-place chooses the first way for it.
"""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from case import Case, load_case
from harness import Harness, argument_parser, open_harness, seed_range
from launch_check import check_launched, refusals
from random_loop import PRELUDE, LoopProgram
from random_pack import PackProgram
from report import print_failures, print_total

SEEDS_PER_FILE = 50
_COMPARE = """
// Prints what became of the seed, and returns whether that keeps the promise.
template <auto run, class World> bool check(int seed) {
  World ordinary, launched;
  const unsigned expected = ordinary.call(run);
  std::string error;
  bool agrees = false;
  if (kInPlace) {
    try {
      agrees = launched.call(inlay::launch<run>) == expected;
    } catch (const inlay::Error& refusal) {
      error = refusal.what();
    }
  } else {
    const inlay::Report report = launched.call(inlay::verify<run>);
    agrees = report.agrees;
    if (report.differences == 0 && !agrees) error = report.message;
  }
  agrees = agrees && ordinary == launched;
  const bool isRefused = error.find("conflict") != error.npos || error.find("overlaps") != error.npos ||
                         error.find("subtracts") != error.npos;
  std::printf("%s: seed %d\\n", agrees ? "agrees" : isRefused ? "refused at the launch" : "error", seed);
  if (!agrees) std::puts(error.c_str());
  return agrees || isRefused;
}
"""


Kind = type[LoopProgram] | type[PackProgram]


def write_case(
    kind: Kind, folder: Path, seeds: Sequence[int], in_place: bool
) -> tuple[Case, list[int | None]]:
    """Also returns the seed of each line."""
    programs = {seed: kind(seed) for seed in seeds}
    extents = [f"// config:   {extent}" for program in programs.values() for extent in program.extents()]
    lines = ["// config: extents:", *extents] if extents else []
    lines += f"// warns\n{PRELUDE}constexpr bool kInPlace = {int(in_place)};{_COMPARE}".splitlines()
    owners: list[int | None] = [None] * len(lines)
    for seed, program in programs.items():
        lines += [f"namespace program{seed} {{", *program.lines(), "}"]
        owners += [seed] * (len(lines) - len(owners))
    checks = " & ".join(f"check<program{seed}::run{seed}, program{seed}::World>({seed})" for seed in seeds)
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"seeds_{seeds[0]}_to_{seeds[-1]}.cpp"
    path.write_text("\n".join([*lines, f"int main() {{ return !({checks}); }}\n"]))
    return load_case(path), owners


def check_file(
    kind: Kind, harness: Harness, runtime: Path, in_place: bool, turn: int, seeds: Sequence[int]
) -> Counter[str]:
    mode = harness.modes[turn % len(harness.modes)]
    outcomes: Counter[str] = Counter()
    while seeds:
        case, owners = write_case(kind, harness.work / "loops", seeds, in_place or turn % 4 == 3)
        output: list[str] = []
        failures = check_launched(harness, runtime, mode, case, output)
        refused = {owners[line - 1] for failure in failures for line in refusals(case, failure.error)}
        if refused and None not in refused:
            outcomes["refused when transpiling"] += len(refused)
            seeds = [seed for seed in seeds if seed not in refused]
            continue
        outcomes.update(re.findall(r"^(agrees|refused at the launch):", "".join(output), re.MULTILINE))
        if print_failures(failures):
            outcomes["failed"] += len(set(re.findall(r"error: seed \d+", failures[0].error.log))) or len(
                seeds
            )
        break
    return outcomes


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--runtime", type=Path, required=True, help="libinlay_runtime.so")
    parser.add_argument("--seeds", type=seed_range, required=True, metavar="A:B", help="A up to B - 1, or A")
    parser.add_argument("--in-place", action="store_true", help="never go through inlay::verify")
    parser.add_argument("--packs", action="store_true", help="make short loops that step through arrays")
    arguments = parser.parse_args()
    kind: Kind = PackProgram if arguments.packs else LoopProgram
    seeds: range = arguments.seeds
    groups = [seeds[first : first + SEEDS_PER_FILE] for first in range(0, len(seeds), SEEDS_PER_FILE)]
    with open_harness(arguments) as harness, ThreadPoolExecutor(harness.jobs) as pool:
        check = partial(check_file, kind, harness, arguments.runtime.resolve(), arguments.in_place)
        outcomes = sum(pool.map(check, range(len(groups)), groups), Counter[str]())
    print(", ".join(f"{outcome}: {count}" for outcome, count in sorted(outcomes.items())))
    # Refusing everything would keep the promise too.
    return print_total(len(seeds), outcomes["failed"]) or int(
        len(seeds) > 20 and outcomes["agrees"] < len(seeds) / 3
    )


if __name__ == "__main__":
    sys.exit(main())
