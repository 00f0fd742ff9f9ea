"""The rows that inlay_bench times."""

import json
import os
import statistics
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from pathlib import Path

from job import HERE, Job, Pair, run
from table import NO_TARGET, Figure, Target, at_most_times, seconds

TITLES = {
    "pipeline": "pipeline",
    "ode": "ODE stepper",
    "reduction": "reduction",
    "heat": "heat stencil",
    "options": "option pricing",
    "pathtracer": "path tracer",
}
CLOSED_SETS = {"options", "pathtracer"}
# The flags with which the CPU device compiles its kernels.
OPENMP_FLAGS = ["-O3", "-march=native", "-fno-math-errno", "-fno-trapping-math", "-fopenmp"]

Match = tuple[str, str]  # a contender of inlay's, and its baseline


class Timer:
    def __init__(self, program: Path, scratch: Path, repetitions: int, is_verbose: bool) -> None:
        self._program = program
        self._scratch = scratch
        self._repetitions = repetitions
        self._is_verbose = is_verbose

    @cached_property
    def _openmp_library(self) -> Path:
        """Built here, so that it has this processor's instructions."""
        compiler = [os.environ.get("INLAY_CXX", "c++"), "-std=c++20", "-fPIC", *OPENMP_FLAGS]

        def compile_one(source: Path) -> Path:
            output = self._scratch / f"{source.parent.name}.o"
            run([*compiler, f"-I{HERE}", "-c", source, "-o", output])
            return output

        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            objects = list(pool.map(compile_one, HERE.glob("*/openmp.cpp")))
        library = self._scratch / "openmp.so"
        run([*compiler, "-shared", *objects, "-o", library])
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
        output = run([self._program, workload, self._openmp_library, *options], INLAY_DEVICE=device).stdout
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


def jobs(timer: Timer, has_gpu: bool) -> list[Job]:
    def job(where: str, workload: str, baselines: dict[str, tuple[str, Target]]) -> Job:
        title = f"{where.upper()}, {TITLES[workload]}"
        rows = {
            ("inlay", name): (f"{title}: against {what}", target)
            for name, (what, target) in baselines.items()
        }
        if workload == "pipeline":
            name, (what, target) = next(iter(baselines.items()))
            rows["map", name] = (f"{title} through inlay::map: against {what}", target)
        measure = partial(timer.compare, workload, "cuda" if where == "gpu" else "cpu", list(rows))
        return Job(f"{where}/{workload}", list(rows.values()), measure, has_gpu or where == "cpu")

    result = []
    for workload in TITLES:
        baselines = {
            "cuda": ("hand-written", at_most_times(1.02)),
            "virtual": ("virtual calls", at_most_times(0.5) if workload in CLOSED_SETS else NO_TARGET),
        }
        if workload == "reduction":
            baselines["cub"] = ("CUB", at_most_times(1.05))
        result.append(job("gpu", workload, baselines))
    return result + [job("cpu", workload, {"openmp": ("OpenMP", at_most_times(1.1))}) for workload in TITLES]
