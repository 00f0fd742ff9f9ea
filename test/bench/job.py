"""A job measures a few rows, in processes of its own, so that its failure spoils no others."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from table import Figure, Row, Target

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# The folder that goes to a GPU has all these headers in the first.
INCLUDES = [f"-I{HERE}", f"-I{ROOT}/samples", f"-I{ROOT}/test"]
TIME_LIMIT = 300  # seconds for one process

# inlay's figure and the baseline's. None stands for one whose measurement failed.
Pair = tuple[Figure | None, Figure | None]


class JobError(Exception):
    pass


@dataclass(frozen=True)
class Job:
    name: str
    measures: Sequence[tuple[str, Target]]
    measure: Callable[[], Sequence[Pair]]
    is_possible: bool = True

    def rows(self) -> list[Row]:
        if not self.is_possible:
            return [Row(measure, target) for measure, target in self.measures]
        print(f"Measuring {self.name}", file=sys.stderr)
        try:
            pairs = self.measure()
        except (JobError, ValueError) as error:  # the latter for output that cannot be read
            print(f"{self.name}: {error}", file=sys.stderr)
            return [Row(measure, target, failed=True) for measure, target in self.measures]
        return [
            Row(measure, target, *pair, failed=None in pair)
            for (measure, target), pair in zip(self.measures, pairs, strict=True)
        ]


def run(command: Sequence[str | Path], **environment: str) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    try:
        result = subprocess.run(
            words, env=os.environ | environment, capture_output=True, text=True, timeout=TIME_LIMIT
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise JobError(str(error)) from error
    if result.returncode != 0:
        raise JobError(f"{shlex.join(words)} ended with {result.returncode}\n{result.stderr[-2000:]}")
    return result
