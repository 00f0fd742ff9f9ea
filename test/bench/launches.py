"""The rows on what a launch costs."""

import math
import statistics
import tempfile
from functools import partial
from pathlib import Path

from job import Job, Pair, run
from table import NO_BASELINE, NO_TARGET, Figure, at_most, at_most_more, count, seconds
from workloads import Timer

FRESH_PROCESSES = 5


def _allocations(programs: Path, device: str) -> list[Pair]:
    heap, on_device = run([programs / "inlay_bench_allocations"], INLAY_DEVICE=device).stdout.split()
    counts = [heap] if device == "cpu" else [heap, on_device]
    return [(count(float(each)), NO_BASELINE) for each in counts]


def _first_launch(programs: Path, device: str) -> list[Pair]:
    command: list[str | Path] = [programs / "inlay_bench_first", device]
    run(command)  # fills the cache
    samples = [map(float, run(command).stdout.split()) for _ in range(FRESH_PROCESSES)]
    context, launch = (statistics.median(column) for column in zip(*samples, strict=True))
    note = f"after {seconds(context).text} for the context" if device == "cuda" else ""
    return [(seconds(launch), Figure(0, note))]


def _upload(programs: Path, device: str) -> list[Pair]:
    samples = [
        map(float, run([programs / "inlay_bench_upload"], INLAY_DEVICE=device).stdout.split())
        for _ in range(3)
    ]
    time, peak = (statistics.median(column) for column in zip(*samples, strict=True))
    return [(seconds(time), NO_BASELINE), (Figure(peak, f"{peak / 1e9:.2f} GB"), NO_BASELINE)]


def _specialising(programs: Path, device: str) -> list[Pair]:
    with tempfile.TemporaryDirectory() as cache:
        command = [programs / "inlay_bench_specialising"]
        cold, warm = (
            [float(word) for word in run(command, INLAY_DEVICE=device, INLAY_CACHE_DIR=cache).stdout.split()]
            for _ in range(2)
        )
    _, again, _, specialised, closed = warm
    launches = math.ceil(cold[2] / (closed - specialised))
    return [
        (seconds(again), NO_BASELINE),
        (seconds(warm[0]), seconds(cold[0])),
        (count(launches), Figure(0, f"after {seconds(cold[2]).text} to specialise")),
    ]


def jobs(timer: Timer, programs: Path, has_gpu: bool) -> list[Job]:
    none = at_most(0, "0")
    uploads = [
        Job(
            f"{where}/upload",
            [
                (f"{where.upper()}, upload of 10 million objects: time", at_most(1, "≤ 1 s")),
                (f"{where.upper()}, upload of 10 million objects: peak memory", at_most(1.15e9, "≤ 1.15 GB")),
            ],
            partial(_upload, programs, device),
            has_gpu or where == "cpu",
        )
        for where, device in (("gpu", "cuda"), ("cpu", "cpu"))
    ]
    specialising = [
        Job(
            f"{where}/specialising",
            [
                (f"{where.upper()}, specialising 1,000 objects: inlay's share", at_most(0.05, "≤ 50 ms")),
                (f"{where.upper()}, specialising them in a second process: against the first", NO_TARGET),
                (f"{where.upper()}, specialised solids: launches that win the compilation back", NO_TARGET),
            ],
            partial(_specialising, programs, device),
            has_gpu or where == "cpu",
        )
        for where, device in (("gpu", "cuda"), ("cpu", "cpu"))
    ]
    return [
        *uploads,
        *specialising,
        Job(
            "gpu/fill",
            [("GPU, 64 MiB host span, only written: against cudaMemcpy", NO_TARGET)],
            partial(timer.compare, "fill", "cuda", [("inlay", "cuda")]),
            has_gpu,
        ),
        Job(
            "gpu/update",
            [("GPU, 64 MiB host span, updated: against cudaMemcpy", NO_TARGET)],
            partial(timer.compare, "update", "cuda", [("inlay", "cuda")]),
            has_gpu,
        ),
        Job(
            "gpu/launch/warm",
            [("GPU, warm launch: against a bare driver launch", at_most_more(2e-6, "2 µs"))],
            partial(timer.compare, "launch", "cuda", [("inlay", "cuda")]),
            has_gpu,
        ),
        Job(
            "gpu/launch/allocations",
            [("GPU, warm launch: heap allocations", none), ("GPU, warm launch: device allocations", none)],
            partial(_allocations, programs, "cuda"),
            has_gpu,
        ),
        Job(
            "gpu/launch/first",
            [("GPU, first launch with a warm cache", at_most(0.01, "≤ 10 ms"))],
            partial(_first_launch, programs, "cuda"),
            has_gpu,
        ),
        Job(
            "cpu/launch/allocations",
            [("CPU, warm launch: heap allocations", none)],
            partial(_allocations, programs, "cpu"),
        ),
        Job(
            "cpu/launch/first",
            [("CPU, first launch with a warm cache", at_most(0.01, "≤ 10 ms"))],
            partial(_first_launch, programs, "cpu"),
        ),
    ]
