"""Runs inlay on a case and checks the text of the result."""

import re
from dataclasses import dataclass
from pathlib import Path

from case import Case
from process import StepError, run

MODES = ("bound", "all", "none")
_COMMENT_OR_LITERAL = re.compile(r"""//.*|/\*[\s\S]*?\*/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])'""")
_DEVICE_FUNCTION = re.compile(r"__device__(?![^;={]*\binlay_)[^;={]*\)[\s\w]*\{")
_HELPER_CLASS = re.compile(r"^struct inlay_[^{;]+\{.*?^\};", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Unit:
    """One generated .cu."""

    case: Case
    mode: str
    path: Path
    text: str


def transpile(inlay: Path, case: Case, mode: str, work: Path) -> Unit:
    folder = work / case.name
    path = folder / f"{mode}.cu"
    path.unlink(missing_ok=True)
    run("transpile", inlay, f"--inline={mode}", *case.inlay_arguments(folder, path))
    if not path.exists():
        raise StepError("transpile", "inlay succeeded and wrote no file")
    return Unit(case, mode, path, path.read_text())


def check_text(unit: Unit) -> None:
    code = _COMMENT_OR_LITERAL.sub("", unit.text)
    if found := re.search(r"\bvirtual\b|#\s*include", code):
        raise StepError("text", f"{unit.path} contains '{found[0]}'")
    if unit.case.parallel and not re.search(r"^ +(INLAY_FOR\w*\(|inlay_for_packs)", code, re.MULTILINE):
        raise StepError("text", f"{unit.path} has no parallel loop")
    if (
        unit.mode == "all"
        and unit.case.flat
        and (found := _DEVICE_FUNCTION.search(_HELPER_CLASS.sub("", code)))
    ):
        raise StepError("text", f"{unit.path} is not flat: {found[0]}")
