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

    def compare(self, workload: str, device: str, baselines: list[str]) -> list[Pair]:
        times = self._medians(workload, device)
        return [(_fastest(times, "inlay"), _fastest(times, baseline)) for baseline in baselines]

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
    def job(name: str, baselines: dict[str, tuple[str, Target]]) -> Job:
        where, workload = name.split("/")
        measure = partial(timer.compare, workload, "cuda" if where == "gpu" else "cpu", list(baselines))
        return Job(name, list(baselines.values()), measure, has_gpu or where == "cpu")

    result = []
    for workload, title in TITLES.items():
        against_virtual = at_most_times(0.5) if workload in CLOSED_SETS else NO_TARGET
        baselines = {
            "cuda": (f"GPU, {title}: against hand-written", at_most_times(1.02)),
            "virtual": (f"GPU, {title}: against virtual calls", against_virtual),
        }
        if workload == "reduction":
            baselines["cub"] = (f"GPU, {title}: against CUB", at_most_times(1.05))
        result.append(job(f"gpu/{workload}", baselines))
    for workload, title in TITLES.items():
        against_openmp = (f"CPU, {title}: against OpenMP", at_most_times(1.1))
        result.append(job(f"cpu/{workload}", {"openmp": against_openmp}))
    return result
