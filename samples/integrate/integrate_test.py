"""Checks the command line of the integrate program, whose path is the first argument."""

import math
import re
import subprocess
import sys
import unittest

PROGRAM = sys.argv.pop(1)


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True, check=False)


class CommandLine(unittest.TestCase):
    def estimate(self, *arguments: str) -> tuple[float, float]:
        done = run(*arguments)
        self.assertEqual(done.returncode, 0, done.stderr)
        value, error = re.findall(r"is (\S+) \+- (\S+)", done.stdout)[0]
        self.assertLess(float(error), 0.01)
        return float(value), float(error)

    def test_expression_gives_pi_within_its_standard_error(self) -> None:
        value, error = self.estimate("x * sinf(x)", "0", "3.14159")
        self.assertAlmostEqual(value, math.pi, delta=error)

    def test_limits_alone_take_the_bound_integrand(self) -> None:
        value, error = self.estimate("1", "0")
        self.assertAlmostEqual(value, -math.sqrt(math.pi) / 2 * math.erf(1), delta=3 * error)

    def test_mistake_has_its_line_and_column(self) -> None:
        done = run("x *\n  snif(x)", "0", "1")
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, r"formula:2:3: error: .*snif")

    def test_wrong_arguments_give_the_usage(self) -> None:
        for arguments in (["x"], ["x", "0"], ["x", "0", "1e"], ["x", "0", "inf"]):
            done = run(*arguments)
            self.assertEqual(done.returncode, 2, arguments)
            self.assertIn("usage:", done.stderr)


if __name__ == "__main__":
    unittest.main()
