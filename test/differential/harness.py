"""Takes cases through every step in every inline mode. Shared by the tools that supply cases."""

import argparse
import math
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from batch import BatchCheck, find_faults
from case import Case
from cuda_check import check_with_nvcc, check_with_nvrtc
from host_check import check_on_host
from process import StepError
from reference import SANITIZING_CXX, reference_output
from transpile import MODES, Unit, check_text, transpile


@dataclass(frozen=True)
class Failure:
    case: Case
    mode: str | None  # None if the case itself is at fault
    error: StepError


@dataclass(frozen=True)
class Harness:
    inlay: Path
    compiler: tuple[str, ...]  # for the reference and the host build
    cuda_checks: Sequence[BatchCheck]
    modes: Sequence[str]
    jobs: int
    work: Path
    alternates: bool = False  # each case takes the first mode and one of the others

    def check(self, cases: Sequence[Case], batch_size: int = 12) -> Iterator[Failure]:
        count = max(math.ceil(len(cases) / batch_size), min(self.jobs, len(cases)))
        # Dealt out like cards, since the slow cases of one topic are neighbours.
        batches = [cases[first::count] for first in range(count)]
        with ThreadPoolExecutor(self.jobs) as pool:
            for failures in pool.map(self._check_batch, batches):
                yield from failures

    def _check_batch(self, cases: Sequence[Case]) -> list[Failure]:
        failures: list[Failure] = []
        expected: dict[Case, str] = {}
        for case in cases:
            try:
                expected[case] = reference_output(case, self.work, self.compiler)
            except StepError as error:
                failures.append(Failure(case, None, error))

        units = [unit for case in expected for unit in self._distinct_units(case, failures)]
        checks: list[BatchCheck] = [partial(check_on_host, self.compiler, expected), *self.cuda_checks]
        for check in checks:
            faults = dict(find_faults(check, units))
            failures += [Failure(unit.case, unit.mode, error) for unit, error in faults.items()]
            units = [unit for unit in units if unit not in faults]
        return sorted(failures, key=lambda failure: failure.case.name)

    def _distinct_units(self, case: Case, failures: list[Failure]) -> list[Unit]:
        by_text: dict[str, Unit] = {}
        first, *others = self.modes
        if self.alternates and others:
            others = [others[zlib.crc32(case.name.encode()) % len(others)]]
        for mode in (first, *others):
            try:
                unit = transpile(self.inlay, case, mode, self.work)
                by_text.setdefault(unit.text, unit)
                check_text(unit)
            except StepError as error:
                failures.append(Failure(case, mode, error))
        return list(by_text.values())


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--inlay", type=Path, required=True, help="the transpiler")
    add("--nvcc", type=Path, default=shutil.which("nvcc"), help="default: the one on PATH")
    add("--nvrtc-check", type=Path, help="inlay_nvrtc_check; without it NVRTC is not run")
    add("--quick", action="store_true", help="skip nvcc and NVRTC")
    add("--keep", type=Path, metavar="DIR", help="keep generated files here, and reuse references")
    add("--modes", type=_modes, default=MODES, help=f"default: {','.join(MODES)}")
    add("--alternate", action="store_true", help="take the first mode and only one other for each case")
    add("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    return parser


def _modes(text: str) -> list[str]:
    modes = text.split(",")
    if not set(modes) <= set(MODES):
        raise argparse.ArgumentTypeError(f"choose from {','.join(MODES)}")
    # Modes that give the same text are checked once, as the first of them, and `none` is the laxest.
    return [mode for mode in MODES if mode in modes]


def seed_range(text: str) -> range:
    """A:B is the seeds from A up to but without B; A alone is that seed."""
    first, _, end = text.partition(":")
    return range(int(first), int(end) if end else int(first) + 1)


@contextmanager
def open_harness(
    arguments: argparse.Namespace, compiler: tuple[str, ...] = SANITIZING_CXX
) -> Iterator[Harness]:
    cuda_checks: list[BatchCheck] = []
    if not arguments.quick:
        if not arguments.nvcc:
            raise SystemExit("nvcc is not on PATH: name it with --nvcc, or do without it with --quick")
        cuda_checks.append(partial(check_with_nvcc, arguments.nvcc))
        if arguments.nvrtc_check:
            cuda_checks.append(partial(check_with_nvrtc, arguments.nvrtc_check.resolve()))
    with tempfile.TemporaryDirectory(prefix="inlay-") as temporary:
        work = (arguments.keep or Path(temporary)).resolve()
        yield Harness(
            arguments.inlay.resolve(),
            compiler,
            cuda_checks,
            arguments.modes,
            arguments.jobs,
            work,
            arguments.alternate,
        )
