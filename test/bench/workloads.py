"""The rows that inlay_bench times."""

import json
import os
import statistics
import sys
from collections import defaultdict
from functools import partial
from pathlib import Path

from job import HERE, INCLUDES, Job, Pair, run
from table import NO_TARGET, Figure, Target, at_most_times, seconds

TITLES = {
    "pipeline": "pipeline",
    "ode": "ODE stepper",
    "filter": "filter",
    "reduction": "reduction",
    "heat": "heat stencil",
    "options": "option pricing",
    "pathtracer": "path tracer",
    "textbook": "textbook tracer",
    "solids": "solids",
    "histogram": "histogram",
    "scatter": "checked scatter",
    "allocation": "vectors of any length",
    "agents": "agents",
}
PATH_TRACERS = ["pathtracer", "textbook"]
CLOSED_SETS = ["options", *PATH_TRACERS, "solids"]
FOLDERS = {"fill": "transfer", "update": "transfer"}  # of the workloads that have none of their own
# The flags with which the CPU device compiles its kernels.
OPENMP_FLAGS = ["-O3", "-march=native", "-fno-math-errno", "-fno-trapping-math", "-fopenmp"]
# Without this, inlay_bench's copies of the samples' virtual functions would replace the library's.
LIBRARY_FLAGS = ["-shared", "-fPIC", "-fvisibility=hidden"]

Match = tuple[str, str]  # a contender of inlay's, and its baseline
Baselines = dict[str, tuple[str, Target]]  # the title and the target for each contender


class Timer:
    def __init__(self, program: Path, scratch: Path, repetitions: int, is_verbose: bool) -> None:
        self._program = program
        self._scratch = scratch
        self._repetitions = repetitions
        self._is_verbose = is_verbose

    def _openmp_library(self, workload: str) -> Path:
        """Built here, so that it has this processor's instructions."""
        folder = HERE / FOLDERS.get(workload, workload)
        library = self._scratch / f"{folder.name}.so"
        if not library.exists():
            compiler = [os.environ.get("INLAY_CXX", "c++"), "-std=c++20", *OPENMP_FLAGS, *LIBRARY_FLAGS]
            sources = [folder / "openmp.cpp", *folder.glob("ordinary.cpp")]
            run([*compiler, *INCLUDES, *sources, "-o", library])
        return library

    def compare(self, workload: str, device: str, matches: list[Match]) -> list[Pair]:
        times = self._medians(workload, device)
        return [(_fastest(times, ours), _fastest(times, theirs)) for ours, theirs in matches]

    def _medians(self, workload: str, device: str) -> dict[str, float | None]:
        """Seconds for each contender, or None if it failed."""
        options = [
            f"--benchmark_repetitions={self._repetitions}",
            "--benchmark_min_time=0.01",
            "--benchmark_enable_random_interleaving=true",
            "--benchmark_format=json",
        ]
        library = self._openmp_library(workload)
        output = run([self._program, workload, library, *options], INLAY_DEVICE=device).stdout
        samples: dict[str, list[float]] = defaultdict(list)
        errors: dict[str, str] = {}
        for entry in json.loads(output)["benchmarks"]:
            name = entry["run_name"].removesuffix("/real_time")
            if entry.get("error_occurred"):
                errors.setdefault(name, entry["error_message"])
            elif entry["run_type"] == "iteration":
                samples[name].append(entry["real_time"] * 1e-9)

        for name, error in errors.items():
            print(f"{workload} on {device}, {name}: {error}", file=sys.stderr)
        if self._is_verbose:
            for name, values in sorted(samples.items()):
                low, middle, high = (seconds(pick(values)).text for pick in (min, statistics.median, max))
                print(f"  {name}: {middle}, from {low} to {high}", file=sys.stderr)
        return {name: statistics.median(values) for name, values in samples.items()} | dict.fromkeys(errors)


def _fastest(times: dict[str, float | None], contender: str) -> Figure | None:
    """The best variant. If one failed, the best is unknown."""
    figures = []
    for name, time in times.items():
        kind, _, variant = name.partition("/")
        if kind == contender:
            if time is None:
                return None
            figures.append(seconds(time, variant))
    return min(figures, key=lambda figure: figure.value, default=None)


UNCHECKED = {"unchecked": ("inlay::independent", at_most_times(2))}


def _gpu_baselines(workload: str) -> Baselines:
    if workload == "scatter":
        return UNCHECKED
    if workload == "allocation":
        return {"cuda": ("fixed arrays", at_most_times(1.5))}
    if workload == "agents":
        return {
            "cuda": ("arrays for each class", at_most_times(1.2)),
            "virtual": ("virtual calls", at_most_times(0.5)),
        }
    if workload == "filter":
        return {"cuda": ("hand-written", at_most_times(1.02))}
    if workload == "histogram":
        return {"cuda": ("hand-written", at_most_times(1.1))}
    if workload in CLOSED_SETS:
        by_hand = at_most_times(3) if workload in PATH_TRACERS else NO_TARGET
        return {"cuda": ("hand-written", by_hand), "virtual": ("virtual calls", at_most_times(0.5))}
    baselines = {"cuda": ("hand-written", at_most_times(1.02)), "virtual": ("virtual calls", NO_TARGET)}
    if workload == "reduction":
        baselines["cub"] = ("CUB", at_most_times(1.05))
    return baselines


def _cpu_baselines(workload: str) -> Baselines:
    if workload == "scatter":
        return UNCHECKED
    if workload == "allocation":
        return {"openmp": ("fixed arrays", at_most_times(1.5))}
    baselines = {"openmp": ("OpenMP", at_most_times(1.1))}
    if workload in [*CLOSED_SETS, "agents"]:
        baselines["ordinary"] = ("virtual calls under OpenMP", at_most_times(1))
    return baselines


def _specialised_target(where: str, workload: str) -> Target:
    if workload == "solids":
        return at_most_times(1.1 if where == "gpu" else 2)
    return at_most_times(1.2) if workload == "options" else NO_TARGET


def jobs(timer: Timer, has_gpu: bool) -> list[Job]:
    def job(where: str, workload: str, baselines: Baselines) -> Job:
        title = f"{where.upper()}, {TITLES[workload]}"
        rows = {
            ("inlay", name): (f"{title}: against {what}", target)
            for name, (what, target) in baselines.items()
        }
        if workload == "pipeline":
            name, (what, target) = next(iter(baselines.items()))
            rows["map", name] = (f"{title} through inlay::map: against {what}", target)
        if workload in CLOSED_SETS:
            name, (what, _) = next(iter(baselines.items()))
            own = _specialised_target(where, workload)
            rows["specialised", name] = (f"{title}, specialised: against {what}", own)
            rows["specialised", "inlay"] = (f"{title}, specialised: against the closed set", at_most_times(1))
        measure = partial(timer.compare, workload, "cuda" if where == "gpu" else "cpu", list(rows))
        return Job(f"{where}/{workload}", list(rows.values()), measure, has_gpu or where == "cpu")

    return [
        *(job("gpu", workload, _gpu_baselines(workload)) for workload in TITLES),
        *(job("cpu", workload, _cpu_baselines(workload)) for workload in TITLES),
    ]
