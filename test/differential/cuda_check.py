"""Checks that nvcc and NVRTC accept generated code."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path

from batch import Faults, combine
from call_graph import calls_in_ptx, find_recursion
from process import StepError, run
from transpile import Unit


def check_with_nvcc(nvcc: Path, units: Sequence[Unit]) -> Faults:
    source = units[0].path.with_suffix(".nvcc.cu")
    ptx = source.with_suffix(".ptx")
    source.write_text(combine(units, "#pragma nv_diagnostic push", "#pragma nv_diagnostic pop"))
    warnings = "-w" if units[0].case.warns else "-Werror=all-warnings"
    run("nvcc", nvcc, "-arch=sm_90", warnings, "-ptx", source, "-o", ptx)
    text = ptx.read_text()
    if ".callprototype" in text:
        raise StepError("nvcc", f"{ptx} has an indirect call")
    yield from find_recursion(calls_in_ptx(text), units)


def check_object_file(nvcc: Path, units: Sequence[Unit]) -> Faults:
    """Only this also parses the file for the host, which knows less than the device does."""
    for unit in units:
        run("nvcc", nvcc, "-arch=sm_90", "-c", unit.path, "-o", unit.path.with_suffix(".o"))
    yield from ()


def check_with_nvrtc(tool: Path, units: Sequence[Unit]) -> Faults:
    """It is slow, so it takes the other modes than the default for a fixed quarter of the cases each."""
    others = ("all", "none", "", "")
    paths = [
        u.path for u in units if u.mode in ("bound", others[zlib.crc32(u.case.name.encode()) % len(others)])
    ]
    try:
        if paths:
            run("NVRTC", tool, *paths)
    except StepError as error:
        only_warnings = "warning" in error.log and not re.search(r"\berror( #\S+)?:", error.log)
        if not (units[0].case.warns and only_warnings):
            raise
    yield from ()
