"""The rows of the benchmark's table, their targets, and how they are printed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    text: str
    holds: Callable[[float, float], bool] | None  # of inlay's value and the baseline's


NO_TARGET = Target("none", None)
SAME = Target("equal", lambda ours, theirs: ours == theirs)


def at_most_times(factor: float) -> Target:
    return Target(f"ratio ≤ {factor:.3g}", lambda ours, theirs: ours <= factor * theirs)


def at_most_more(excess: float, text: str) -> Target:
    return Target(f"≤ {text} more", lambda ours, theirs: ours <= theirs + excess)


def at_most(limit: float, text: str) -> Target:
    return Target(text, lambda ours, _: ours <= limit)


@dataclass(frozen=True)
class Figure:
    value: float
    text: str


NO_BASELINE = Figure(0, "")


def seconds(value: float, note: str = "") -> Figure:
    scale, unit = (1, "s") if value >= 1 else (1e3, "ms") if value >= 1e-4 else (1e6, "µs")
    return Figure(value, f"{value * scale:#.4g} {unit}" + (f" ({note})" if note else ""))


def mebibytes(size: float) -> Figure:
    return Figure(size, f"{size / 2**20:.0f} MiB")


def count(value: float) -> Figure:
    return Figure(value, f"{value:g}")


@dataclass(frozen=True)
class Row:
    measure: str
    target: Target
    inlay: Figure | None = None
    baseline: Figure | None = None
    failed: bool = False

    @property
    def verdict(self) -> str:
        if self.failed:
            return "FAILED"
        if self.inlay is None or self.baseline is None:
            return "not measured"
        if self.target.holds is None:
            return ""
        return "met" if self.target.holds(self.inlay.value, self.baseline.value) else "MISSED"


def markdown(rows: Iterable[Row]) -> str:
    lines = ["| Measure | inlay | Baseline | Ratio | Target | Verdict |", "|---|---|---|---|---|---|"]
    for row in rows:
        figures = [figure.text if figure else "" for figure in (row.inlay, row.baseline)]
        ratio = ""
        if row.inlay and row.baseline and row.baseline.value:
            ratio = f"{row.inlay.value / row.baseline.value:.3f}"
        lines.append("| " + " | ".join([row.measure, *figures, ratio, row.target.text, row.verdict]) + " |")
    return "\n".join(lines)
