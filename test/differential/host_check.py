"""Builds generated code for the host under sanitizers, and compares its output with the reference's."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path

from batch import Faults, combine, kernel_name
from case import Case
from process import StepError, run
from reference import RUN_SECONDS
from transpile import Unit

_HEADER = Path(__file__).resolve().with_name("cuda_on_host.hpp")
_FAIL = '#define INLAY_FAIL(...) (fputs("error: reached INLAY_FAIL\\n", stderr), abort())'


def check_on_host(compiler: Sequence[str], expected: Mapping[Case, str], units: Sequence[Unit]) -> Faults:
    source = units[0].path.with_suffix(".host.cpp")
    program = source.with_suffix("")
    source.write_text(f'#include "{_HEADER}"\n' + combine(units, _FAIL, "#undef INLAY_FAIL") + _main(units))
    # Without the case's flags: the .cu must carry the meaning of one such as -fwrapv by itself.
    run("host build", *compiler, "-std=c++20", source, "-o", program)
    for index, unit in enumerate(units):
        try:
            _compare(expected[unit.case], run("host run", program, index, timeout=RUN_SECONDS))
        except StepError as error:
            yield unit, error
    program.unlink()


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
