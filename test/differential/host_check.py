"""Builds generated code for the host under sanitizers, and compares its output with the reference's."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path

from batch import Faults, combine, kernel_name
from call_graph import calls_from_gcc, find_recursion
from case import Case
from process import StepError, run
from reference import RUN_SECONDS
from transpile import Unit

_HEADER = Path(__file__).resolve().with_name("cuda_on_host.hpp")
_FAIL = '#define INLAY_FAIL(...) (fputs("error: reached INLAY_FAIL\\n", stderr), abort())'


def check_on_host(compiler: Sequence[str], expected: Mapping[Case, str], units: Sequence[Unit]) -> Faults:
    program = units[0].path.with_suffix(".host")
    recursion = _compile(units, _main(units), *compiler, "-o", program)
    for index, unit in enumerate(units):
        try:
            _compare(expected[unit.case], run("host run", program, index, timeout=RUN_SECONDS))
        except StepError as error:
            yield unit, error
        else:
            if unit in recursion:
                yield unit, recursion[unit]
    program.unlink()


def check_calls_on_host(units: Sequence[Unit]) -> Faults:
    """Only looks for recursion, in files whose kernels take more than `out`."""
    yield from _compile(units, "", "g++", "-w", "-S", "-o", units[0].path.with_suffix(".host.s")).items()


def _compile(units: Sequence[Unit], main: str, *command: object) -> dict[Unit, StepError]:
    """Returns the units that recurse. Unoptimised, g++ keeps every cycle that nvcc might."""
    source = units[0].path.with_suffix(".host.cpp")
    source.write_text(f'#include "{_HEADER}"\n' + combine(units, _FAIL, "#undef INLAY_FAIL") + main)
    listing = ("-fcallgraph-info", "-dumpdir", f"{source.parent}/")
    # Without the case's flags: the .cu must carry the meaning of one such as -fwrapv by itself.
    run("host build", *command, "-std=c++20", *listing, source)
    return dict(find_recursion(calls_from_gcc(source.with_suffix(".ci").read_text()), units))


def _main(units: Sequence[Unit]) -> str:
    """A program whose argument picks one kernel, so that a crash stops no other."""
    lines = ["int main(int, char** argv) {"]
    for index, unit in enumerate(units):
        grid = "2, 3, 3" if "INLAY_FOR_2D" in unit.text else "2, 3" if "INLAY_FOR" in unit.text else "1, 1"
        lines.append(f"  if (atoi(argv[1]) == {index}) launchOnHost({kernel_name(units, index)}, {grid});")
    return "\n".join([*lines, "}\n"])


def _compare(expected: str, actual: str) -> None:
    if actual == expected:
        return
    diff = list(difflib.unified_diff(expected.split("\n"), actual.split("\n"), n=0))[2:]
    raise StepError("result (-expected +actual)", "\n".join(line for line in diff if line[0] != "@"))
