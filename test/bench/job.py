"""A job measures a few rows, in processes of its own, so that its failure spoils no others."""

import os
import shlex
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from table import Figure, Target

HERE = Path(__file__).resolve().parent

# inlay's figure and the baseline's. None stands for one whose measurement failed.
Pair = tuple[Figure | None, Figure | None]


@dataclass(frozen=True)
class Job:
    name: str
    measures: Sequence[tuple[str, Target]]
    measure: Callable[[], Sequence[Pair]]
    is_possible: bool = True


class JobError(Exception):
    pass


def run(command: Sequence[str | Path], **environment: str) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    try:
        result = subprocess.run(
            words, env=os.environ | environment, capture_output=True, text=True, timeout=300
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise JobError(str(error)) from error
    if result.returncode != 0:
        raise JobError(f"{shlex.join(words)} ended with {result.returncode}\n{result.stderr[-2000:]}")
    return result
