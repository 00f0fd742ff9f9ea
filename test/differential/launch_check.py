"""Builds a whole program with its glue and runs it. It compares its own launches with the ordinary calls."""

import os
import re
from pathlib import Path

from batch import find_faults
from case import Case
from harness import Failure, Harness
from host_check import check_calls_on_host
from process import StepError, run
from reference import RUNTIME_INCLUDE
from transpile import Unit, check_text

_COMPILER = Path(__file__).resolve().with_name("trap_misaligned_cxx")


def refusals(case: Case, error: StepError) -> list[int]:
    """The lines of the program at which inlay has refused it, if that is all that went wrong."""
    if error.step != "transpile" or not error.log.endswith("exit status 1"):
        return []
    return [int(line) for line in re.findall(rf"{case.sources[0].name}:(\d+):\d+: error", error.log)]


def is_refusal(case: Case, error: StepError) -> bool:
    is_thrown = "instance of 'inlay::Error'" in error.log and "cannot compile" not in error.log
    return bool(refusals(case, error)) or (error.step == "launch" and is_thrown)


def check_launched(
    harness: Harness, runtime: Path, mode: str, case: Case, output: list[str] | None = None
) -> list[Failure]:
    """Adds what the program prints to `output`. Also checks each $SPECIALIZED_PREFIX*.cu that it writes."""
    folder = harness.work / case.name
    folder.mkdir(parents=True, exist_ok=True)
    cu, glue, program = folder / f"{mode}.cu", folder / "glue.cpp", folder / "program"
    options = [f"--inline={mode}", "--glue", glue, *["--specialize"] * case.specializes]
    libraries = [runtime, *[runtime.with_name("libinlay_specialize.so")] * case.specializes]
    environment = [
        f"INLAY_CXX={_COMPILER}",
        f"INLAY_CACHE_DIR={harness.work / 'cache'}",
        "INLAY_VERIFY_TREE=1",
        f"SPECIALIZED_PREFIX={folder / mode}.",
    ]
    try:
        run("transpile", harness.inlay, *options, *case.inlay_arguments(folder, cu))
        unit = Unit(case, mode, cu, cu.read_text())
        check_text(unit)
        linking = (*libraries, f"-Wl,-rpath,{runtime.parent}", *os.environ.get("LDFLAGS", "").split())
        run("build", "g++", "-w", *case.flags, f"-I{RUNTIME_INCLUDE}", glue, *linking, "-o", program)
        printed = run("launch", "env", *environment, program)
    except StepError as error:
        program.unlink(missing_ok=True)
        return [] if case.may_be_refused and is_refusal(case, error) else [Failure(case, mode, error)]
    if output is not None:
        output.append(printed)
    checks = harness.cuda_checks or [check_calls_on_host]
    specialized = [Unit(case, mode, path, path.read_text()) for path in sorted(folder.glob(f"{mode}.*.cu"))]
    # Those have the same kernels' names as the first, so they are a batch of their own.
    faults = [
        fault for check in checks for units in ([unit], specialized) for fault in find_faults(check, units)
    ]
    return [Failure(case, mode, error) for _, error in faults]
