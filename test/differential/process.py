"""Runs a tool, and turns whatever goes wrong into a StepError."""

import os
import re
import subprocess

TIMEOUT_SECONDS = 300
_ENVIRONMENT = os.environ | {
    "LC_ALL": "C",
    # Leaks are the business of the host code that builds a case's objects, which is not under test.
    "ASAN_OPTIONS": "detect_leaks=0:detect_stack_use_after_return=1",
}
_COMPLAINT = re.compile(r"\b(error|warning)\b", re.IGNORECASE)


class StepError(Exception):
    """One step of a test failed; `log` is all that the tool said."""

    def __init__(self, step: str, log: str) -> None:
        super().__init__(step, log)
        self.step = step
        self.log = log

    def complaints(self) -> list[str]:
        return [line for line in self.log.splitlines() if _COMPLAINT.search(line)]

    def summary(self) -> str:
        """The step, and a few lines of the log from the first complaint on."""
        lines = self.log.splitlines()
        first = next((i for i, line in enumerate(lines) if _COMPLAINT.search(line)), 0)
        return self.step + "".join(f"\n    {line[:300]}" for line in lines[first : first + 6])


def capture(
    step: str, *command: object, timeout: float = TIMEOUT_SECONDS
) -> subprocess.CompletedProcess[str]:
    """Runs a command to its end, whatever its exit status."""
    try:
        return subprocess.run(
            [str(word) for word in command],
            capture_output=True,
            errors="backslashreplace",
            timeout=timeout,
            env=_ENVIRONMENT,
            check=False,
        )
    except subprocess.TimeoutExpired as error:
        raise StepError(step, f"still running after {timeout} s") from error
    except OSError as error:
        raise StepError(step, str(error)) from error


def run(step: str, *command: object, timeout: float = TIMEOUT_SECONDS) -> str:
    """Returns the standard output of a command that must succeed."""
    done = capture(step, *command, timeout=timeout)
    if done.returncode != 0:
        raise StepError(step, f"{done.stderr}{done.stdout}exit status {done.returncode}")
    return done.stdout
