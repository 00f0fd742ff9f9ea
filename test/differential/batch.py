"""Compiles many .cu files at once, since starting a compiler costs more than a small file does."""

import re
from collections.abc import Callable, Iterator, Sequence

from process import StepError
from transpile import Unit

Faults = Iterator[tuple[Unit, StepError]]
# Raises StepError if the batch as a whole fails, and yields the faults that it can place itself.
BatchCheck = Callable[[Sequence[Unit]], Faults]


def namespace_name(index: int) -> str:
    return f"unit{index}"


def kernel_name(units: Sequence[Unit], index: int) -> str:
    return "probe" if len(units) == 1 else f"{namespace_name(index)}::probe{index}"


def combine(units: Sequence[Unit], before: str = "", after: str = "") -> str:
    """One translation unit of all the files. A single file is left in the global namespace."""
    lines: list[str] = []
    for index, unit in enumerate(units):
        include = [before, f'#include "{unit.path}"', after]
        if len(units) == 1:
            lines += include
        else:
            macros = ["probe", *re.findall(r"^\s*#\s*define\s+(\w+)", unit.text, re.MULTILINE)]
            lines += [f"#define probe probe{index}", f"namespace {namespace_name(index)} {{", *include, "}"]
            lines += [f"#undef {macro}" for macro in macros]
    return "\n".join(lines) + "\n"


def find_faults(check: BatchCheck, units: Sequence[Unit]) -> Faults:
    """Checks the units in as few batches as it can. No unit is blamed for another's compile error."""
    ordinary = [unit for unit in units if not unit.case.alone]
    yield from _narrow(check, [unit for unit in ordinary if unit.case.warns])
    yield from _narrow(check, [unit for unit in ordinary if not unit.case.warns])
    for unit in units:
        if unit.case.alone:
            yield from _narrow(check, [unit])


def _narrow(check: BatchCheck, units: Sequence[Unit]) -> Faults:
    if not units:
        return
    try:
        yield from check(units)
    except StepError as error:
        if len(units) == 1:
            yield units[0], error
        else:
            for part in _split(units, error):
                yield from _narrow(check, part)


def _split(units: Sequence[Unit], error: StepError) -> list[Sequence[Unit]]:
    """Each file that the error names, then the rest; or two halves if it names none."""
    complaints = "\n".join(error.complaints())
    suspects = [unit for unit in units if str(unit.path) in complaints]
    if not suspects:
        return [units[: len(units) // 2], units[len(units) // 2 :]]
    return [*([unit] for unit in suspects), [unit for unit in units if unit not in suspects]]
