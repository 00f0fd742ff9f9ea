"""Prints failures as they arrive, and the total."""

from collections.abc import Iterable
from itertools import groupby

from harness import Failure


def print_failures(failures: Iterable[Failure]) -> set[str]:
    """Returns the names of the failed cases. Modes that fail alike share an entry."""
    failed: set[str] = set()
    for (name, summary), alike in groupby(failures, lambda f: (f.case.name, f.error.summary())):
        modes = ",".join(failure.mode for failure in alike if failure.mode)
        print(f"FAIL {name}{f' [{modes}]' if modes else ''}: {summary}", flush=True)
        failed.add(name)
    return failed


def print_total(total: int, failed: int) -> int:
    """Returns the exit status. Checking nothing is no success."""
    print(f"{total - failed} passed, {failed} failed")
    return 0 if total and not failed else 1
