"""Finds recursion in generated code, from nvcc's PTX or from the output of g++ -fcallgraph-info."""

import graphlib
import re
from collections.abc import Sequence

from batch import Faults, namespace_name
from process import StepError
from transpile import Unit

Calls = dict[str, list[str]]  # by the caller's mangled name

_PTX_FUNCTION = re.compile(
    r"^[^\n]*\.(?:func|entry)\s+(?:\([^)]*\)\s*)?([\w$]+)[^;{]*?^\{(.*?)^\}", re.MULTILINE | re.DOTALL
)
_PTX_CALL = re.compile(r"\bcall(?:\.uni)?\s+(?:\([^)]*\),\s*)?([\w$]+)")
# The file's name precedes that of a function with internal linkage.
_GCC_CALL = re.compile(r'sourcename: "(?:[^"]*:)?([^"]+)" targetname: "(?:[^"]*:)?([^"]+)"')


def calls_in_ptx(ptx: str) -> Calls:
    calls = {name: _PTX_CALL.findall(body) for name, body in _PTX_FUNCTION.findall(ptx)}
    if not calls:
        raise StepError("recursion", "found no function in the PTX")
    return calls


def calls_from_gcc(info: str) -> Calls:
    calls: Calls = {}
    for caller, callee in _GCC_CALL.findall(info):
        calls.setdefault(caller, []).append(callee)
    # A constructor's body is listed under C2, and calls name its alias C1.
    for name in [name for name in calls if "C2E" in name]:
        calls.setdefault(name.replace("C2E", "C1E"), [name])
    return calls


def find_cycle(calls: Calls) -> list[str] | None:
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        return list(reversed(error.args[1]))
    return None


def find_recursion(calls: Calls, units: Sequence[Unit]) -> Faults:
    """`calls` are those of the batch. Only --inline=none may leave a cycle."""
    for index, unit in enumerate(units):
        namespace = namespace_name(index)
        mangled = f"{len(namespace)}{namespace}" if len(units) > 1 else ""
        own = {caller: callees for caller, callees in calls.items() if mangled in caller}
        if unit.mode != "none" and (cycle := find_cycle(own)):
            yield unit, StepError("recursion", " -> ".join(cycle))
