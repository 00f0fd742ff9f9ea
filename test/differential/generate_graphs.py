#!/usr/bin/env python3
"""Checks inlay on random class hierarchies and random graphs of their objects.

Each seed gives two programs. One builds its graph in `probe`, and is checked as run_cases.py does. The
other builds it on the host, binds closed sets, and compares a real launch and a specialised kernel with the
ordinary call.
Several seeds share a file, and those of a file that fails are checked again singly; with --keep DIR,
seed N is then DIR/local/seed_N.cpp or DIR/launched/seed_N.cpp. The files take turns at the inline
modes, so repeat a failure with --modes.
"""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from case import Case, load_case
from harness import Failure, Harness, argument_parser, open_harness, seed_range
from launch_check import check_launched
from random_code import PRELUDE, indent
from random_graph import FUEL, GraphProgram
from reference import SANITIZING_CXX
from report import print_failures, print_total

SEEDS_PER_FILE = 24
# These checks would double the time to compile.
_CXX = (*SANITIZING_CXX, "-fno-sanitize=vptr,null,alignment,pointer-overflow", "-fno-exceptions")
_LIMIT = f"// config: recursion_limit: {FUEL + 1}"


def local_text(seeds: Sequence[int]) -> str:
    lines = [_LIMIT, "#include <inlay/inlay.hpp>", "", PRELUDE]
    for seed in seeds:
        program = GraphProgram(seed, on_host=False)
        body = [*program.construction(), "return walk(nodes, n);"]
        lines += [f"namespace program{seed} {{", *program.lines]
        lines += ["unsigned run(unsigned n) {", *indent(body), "}", "}", ""]
    lines += ["INLAY_ENTRY_POINT void probe(long long* out) {", "  for (unsigned n = 0; n < 4; ++n) {"]
    lines += [f"    out[{k}] = out[{k}] * 31 + program{seed}::run(n);" for k, seed in enumerate(seeds)]
    return "\n".join([*lines, "  }", "}\n"])


def launched_text(seeds: Sequence[int]) -> str:
    config = ["// options: SPECIALIZE", _LIMIT, "// config: bindings:"]
    lines = [
        "#include <inlay/runtime.hpp>",
        "",
        "#include <cstdio>",
        "#include <cstdlib>",
        "#include <fstream>",
        "#include <memory>",
        "#include <vector>",
        "",
        PRELUDE,
    ]
    for seed in seeds:
        program = GraphProgram(seed, on_host=True)
        body = [
            *program.construction(),
            "std::vector<unsigned> ordinary(4), launched(4), specialized(4);",
            f"walk{seed}(nodes, ordinary);",
            f"inlay::launch<walk{seed}>(std::span(nodes), launched);",
            f'if (launched != ordinary) std::puts("error: the launch of seed {seed} differs");',
            f"const auto kernel = inlay::specialize<walk{seed}>(std::span(nodes));",
            "kernel(specialized);",
            'const std::string prefix = std::getenv("SPECIALIZED_PREFIX");',
            f'std::ofstream(prefix + "{seed}.cu") << kernel.source();',
            f'if (specialized != ordinary) std::puts("error: seed {seed} differs when specialised");',
            "return launched == ordinary && specialized == ordinary;",
        ]
        config += [f"// config:   {key}: {to}" for key, to in program.bindings(f"program{seed}").items()]
        lines += [
            f"namespace program{seed} {{",
            *program.lines,
            "using Nodes = std::span<const Node* const>;",
            f"INLAY_ENTRY_POINT void walk{seed}(Nodes nodes, std::span<unsigned> out) {{",
            "  inlay::parallel_for(4u, [&](unsigned n) { out[n] = walk(nodes, n); });",
            "}",
            *["bool agrees() {", *indent(body), "}"],
            "}",
        ]
    results = " & ".join(f"program{seed}::agrees()" for seed in seeds)
    return "\n".join([*config, *lines, f"int main() {{ return !({results}); }}\n"])


def write_case(folder: Path, text: Callable[[Sequence[int]], str], seeds: Sequence[int]) -> Case:
    name = f"seed_{seeds[0]}" if len(seeds) == 1 else f"seeds_{seeds[0]}_to_{seeds[-1]}"
    path = folder / f"{name}.cpp"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text(seeds))
    return load_case(path)


def check_local(harness: Harness, mode: str, seeds: Sequence[int]) -> list[Failure]:
    return list(replace(harness, modes=[mode]).check([write_case(harness.work / "local", local_text, seeds)]))


def check_host_graph(harness: Harness, runtime: Path, mode: str, seeds: Sequence[int]) -> list[Failure]:
    return check_launched(harness, runtime, mode, write_case(harness.work / "launched", launched_text, seeds))


def failing_seeds(harness: Harness, runtime: Path, turn: int, seeds: range) -> set[int]:
    # Each mode costs a whole build, so a program gets one, and a seed's other program the next.
    launched, local = (harness.modes[k % len(harness.modes)] for k in (turn, turn + 1))
    failed: set[int] = set()
    for check in (
        partial(check_local, harness, local),
        partial(check_host_graph, harness, runtime, launched),
    ):
        if failures := check(seeds):
            singly = {seed for seed in seeds if len(seeds) > 1 and print_failures(check([seed]))}
            if not singly:  # a fault that shows only in company is reported for the whole file
                print_failures(failures)
            failed |= singly or set(seeds)
    return failed


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--runtime", type=Path, required=True, help="libinlay_runtime.so")
    parser.add_argument("--seeds", type=seed_range, required=True, metavar="A:B", help="A up to B - 1, or A")
    arguments = parser.parse_args()
    seeds: range = arguments.seeds
    # A short run too has a file for each mode.
    size = max(1, min(SEEDS_PER_FILE, len(seeds) // len(arguments.modes)))
    groups = [seeds[first : first + size] for first in range(0, len(seeds), size)]
    with open_harness(arguments, _CXX) as harness, ThreadPoolExecutor(harness.jobs) as pool:
        check = partial(failing_seeds, harness, arguments.runtime.resolve())
        failed = sum(map(len, pool.map(check, range(len(groups)), groups)))
    return print_total(len(seeds), failed)


if __name__ == "__main__":
    sys.exit(main())
