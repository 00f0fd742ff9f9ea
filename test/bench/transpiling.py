"""The rows on the transpiler's own time and memory."""

import os
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import generated
from job import HERE, INCLUDES, ROOT, TIME_LIMIT, Job, JobError, Pair
from table import NO_BASELINE, NO_TARGET, at_most, at_most_times, mebibytes, seconds
from workloads import TITLES

Command = Sequence[str | Path]
Generator = Callable[[int], tuple[str, str]]

FLAGS = ["-std=c++20", "-DNDEBUG", "-DINLAY_SPECIALIZE", f"-I{ROOT}/runtime/include", *INCLUDES]
ROUNDS = 3
PROJECT_SIZE = 500
PROJECT_NEEDED = 20
# Each with its smaller size.
GROWTH: dict[str, tuple[str, Generator, int]] = {
    "set": ("classes in a closed set", generated.closed_set, 200),
    "chain": ("classes in a chain of single bindings", generated.chain, 25),
    "variants": ("variants", generated.variants, 100),
    "inlined": ("inlined calls", generated.inlined_code, 200),
}


@dataclass(frozen=True)
class Cost:
    seconds: float  # on the processor, which other processes disturb less than the clock's
    peak_bytes: float


def transpile_command(inlay: Path, source: Path, output: Path) -> Command:
    """As inlay_add_kernels runs it, with the inlay.yaml beside the source."""
    outputs: Command = ["-o", output, "--glue", output.with_suffix(".glue.cpp")]
    return [inlay, source, "-c", source.with_name("inlay.yaml"), *outputs, "--", *FLAGS]


def _cost(command: Command) -> Cost:
    words = ["timeout", "--foreground", str(TIME_LIMIT), *map(str, command)]
    with tempfile.TemporaryFile("w+") as log, subprocess.Popen(words, stdout=log, stderr=log) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            log.seek(0)
            raise JobError(f"{shlex.join(words)} ended with {process.returncode}\n{log.read(2000)}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)


def _median_costs(commands: Sequence[Command]) -> list[Cost]:
    rounds = [[_cost(command) for command in commands] for _ in range(ROUNDS)]
    return [
        Cost(statistics.median(c.seconds for c in costs), statistics.median(c.peak_bytes for c in costs))
        for costs in zip(*rounds, strict=True)
    ]


def _pairs(ours: Cost, theirs: Cost) -> list[Pair]:
    return [
        (seconds(ours.seconds), seconds(theirs.seconds)),
        (mebibytes(ours.peak_bytes), mebibytes(theirs.peak_bytes)),
    ]


def _against_clang(inlay: Path | None, clang: str | None, workload: str, scratch: Path) -> list[Pair]:
    assert inlay and clang
    source = HERE / workload / "inlay.cpp"
    parse: Command = [clang, "-fsyntax-only", *FLAGS, source]
    return _pairs(*_median_costs([transpile_command(inlay, source, scratch / "out.cu"), parse]))


def _growth(inlay: Path | None, generate: Generator, size: int, scratch: Path) -> list[Pair]:
    """What a source of size 1 costs is taken off both, so that starting up does not hide the growth."""
    assert inlay
    commands = []
    for each in (1, size, 10 * size):
        source = scratch / f"{generate.__name__}_{each}" / "source.cpp"
        source.parent.mkdir()
        text, configuration = generate(each)
        source.write_text(text)
        source.with_name("inlay.yaml").write_text(configuration)
        commands.append(transpile_command(inlay, source, source.with_suffix(".cu")))
    fixed, *costs = _median_costs(commands)
    small, large = (Cost(c.seconds - fixed.seconds, c.peak_bytes - fixed.peak_bytes) for c in costs)
    return _pairs(large, small)


def _project(inlay: Path | None, clang: str | None, scratch: Path) -> list[Pair]:
    """By the clock, since the sources are parsed side by side, as they are for the baseline."""
    assert inlay and clang
    folder = scratch / "project"
    folder.mkdir()
    for name, text in generated.project(PROJECT_SIZE, PROJECT_NEEDED).items():
        (folder / name).write_text(text)
    sources = [str(folder / f"{n}.cpp") for n in range(PROJECT_SIZE)]
    (folder / "needed").write_text("\n".join(sources[:PROJECT_NEEDED]))
    options: Command = ["-c", folder / "inlay.yaml", "-o", folder / "out.cu", "--", *FLAGS]
    cores = len(os.sched_getaffinity(0))
    parse: Command = ["xargs", "-a", folder / "needed", "-n1", f"-P{cores}", clang, "-fsyntax-only", *FLAGS]

    def timed(command: Command, rounds: int = ROUNDS) -> Cost:
        costs = []
        for _ in range(rounds):
            start = time.monotonic()
            peak = _cost(command).peak_bytes
            costs.append(Cost(time.monotonic() - start, peak))
        return sorted(costs, key=lambda cost: cost.seconds)[rounds // 2]

    first = timed([inlay, *sources, *options], rounds=1)
    whole = timed([inlay, *sources, *options])
    alone = timed([inlay, *sources[:PROJECT_NEEDED], *options])
    return [
        (seconds(whole.seconds), seconds(timed(parse).seconds)),
        (mebibytes(whole.peak_bytes), mebibytes(alone.peak_bytes)),
        (seconds(first.seconds), NO_BASELINE),
        (mebibytes(first.peak_bytes), NO_BASELINE),
    ]


def jobs(inlay: Path | None, scratch: Path) -> list[Job]:
    clang = shutil.which("clang++-22")
    against_clang = [
        Job(
            f"transpile/{workload}",
            [
                (f"Transpiling the {TITLES[workload]}: {what} against clang++", at_most_times(1.25))
                for what in ("time", "memory")
            ],
            partial(_against_clang, inlay, clang, workload, scratch),
            inlay is not None and clang is not None,
        )
        for workload in ("ode", "pathtracer")
    ]
    growth = [
        Job(
            f"growth/{name}",
            [
                (f"{10 * size:,} {title}: added {what} against {size:,}", at_most_times(12))
                for what in ("time", "memory")
            ],
            partial(_growth, inlay, generate, size, scratch),
            inlay is not None,
        )
        for name, (title, generate, size) in GROWTH.items()
    ]
    title = f"{PROJECT_SIZE} sources of which {PROJECT_NEEDED} matter"
    project = Job(
        "project",
        [
            (f"{title}: time against clang++ on those", at_most_times(1.5)),
            (f"{title}: memory against only those", at_most_times(1.1)),
            (f"{title}, with no index yet: time", NO_TARGET),
            (f"{title}, with no index yet: memory", at_most(4e9, "≤ 4 GB")),
        ],
        partial(_project, inlay, clang, scratch),
        inlay is not None and clang is not None,
    )
    return [*against_clang, *growth, project]
