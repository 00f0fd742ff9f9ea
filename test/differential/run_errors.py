#!/usr/bin/env python3
"""Checks that inlay refuses a program with the right words, in the right place.

An error test is a case (see case.py) with expectations. Each holds a substring of the message:

    int x = f();  // error: TEXT        at this line; also `note:` and `warning:`, and several in a row
    // error: TEXT                      alone on a line: at the next line of code
    // config: YAML  # error: TEXT      at this line of the inlay.yaml
    // unplaced error: TEXT             with no file and line, as for --bind; also `unplaced note:`

inlay must exit with status 1, leave an existing output as it was, and report no other error.
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from case import TEST_FOLDER, Case, find_cases
from process import StepError, capture
from report import print_total

_KIND = "error|warning|note"
_REPORTED = re.compile(rf"^(?:(\S.*?):(\d+):\d+: |\S+: )?(?:fatal )?({_KIND}): (.*)$", re.MULTILINE)
_OLD_OUTPUT = "// the output of an earlier run\n"


@dataclass(frozen=True)
class Diagnostic:
    place: str  # "file name:line", or empty
    kind: str
    text: str

    def __str__(self) -> str:
        return f"{self.place or '(unplaced)'}: {self.kind}: {self.text}"

    def matches(self, reported: "Diagnostic") -> bool:
        return (self.place, self.kind) == (reported.place, reported.kind) and self.text in reported.text


def comments(line: str, marker: str) -> list[tuple[str, str]]:
    """The kind and text of each expectation that follows `marker` on a line."""
    return re.findall(rf"{marker} ({_KIND}): (.*?)\s*(?={marker} (?:{_KIND}): |$)", line)


def expected_diagnostics(case: Case) -> Iterator[Diagnostic]:
    for number, line in enumerate(case.config, 1):
        yield from (Diagnostic(f"inlay.yaml:{number}", *comment) for comment in comments(line, "#"))
    # A test of one file does not own the headers beside it.
    is_folder = case.sources[0].name == "main.cpp"
    for path in [*case.sources, *(case.headers() if is_folder else [])]:
        pending: list[tuple[str, str]] = []
        for number, line in enumerate(path.read_text().splitlines(), 1):
            yield from (Diagnostic("", *comment) for comment in comments(line, "// unplaced"))
            pending += comments(line, "//")
            if line.strip() and not line.lstrip().startswith("//"):
                yield from (Diagnostic(f"{path.name}:{number}", *comment) for comment in pending)
                pending = []
        if pending:
            raise StepError("expectations", f"no code follows the last one in {path.name}")


def reported_diagnostics(log: str) -> Iterator[Diagnostic]:
    for file, line, kind, text in _REPORTED.findall(log):
        yield Diagnostic(f"{Path(file).name}:{line}" if file else "", kind, text)


def compare(expected: list[Diagnostic], reported: list[Diagnostic]) -> Iterator[str]:
    if not any(diagnostic.kind == "error" for diagnostic in expected):
        yield "the test expects no error"
    for wanted in expected:
        if not any(map(wanted.matches, reported)):
            yield f"missing {wanted}"
    for found in reported:
        if found.kind == "error" and not any(wanted.matches(found) for wanted in expected):
            yield f"unexpected {found}"


def check(inlay: Path, case: Case, folder: Path) -> None:
    output = folder / "output.cu"
    output.write_text(_OLD_OUTPUT)
    done = capture("transpile", inlay, *case.inlay_arguments(folder, output))
    problems = list(compare(list(expected_diagnostics(case)), list(reported_diagnostics(done.stderr))))
    if done.returncode != 1:
        problems.append(f"exit status {done.returncode}, not 1")
    if not output.exists() or output.read_text() != _OLD_OUTPUT:
        problems.append("the existing output was changed")
    if problems:
        raise StepError("diagnostics", "\n".join([*problems, "inlay said:", done.stderr]))


def passes(inlay: Path, case: Case) -> bool:
    with tempfile.TemporaryDirectory(prefix="inlay-") as folder:
        try:
            check(inlay, case, Path(folder))
        except StepError as error:
            print(f"FAIL {case.name}: {error.step}", *error.log.splitlines(), sep="\n    ", flush=True)
            return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--inlay", type=Path, required=True, help="the transpiler")
    parser.add_argument(
        "tests", nargs="*", type=Path, default=[TEST_FOLDER / "errors"], metavar="TEST|FOLDER"
    )
    arguments = parser.parse_args()
    try:
        cases = find_cases(arguments.tests)
    except OSError as error:
        parser.error(str(error))
    results = [passes(arguments.inlay.resolve(), case) for case in cases]
    return print_total(len(results), results.count(False))


if __name__ == "__main__":
    sys.exit(main())
