"""Runs integrate_mpi on this machine alone. The arguments are the paths of mpirun and of the program."""

import math
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MPIRUN = sys.argv.pop(1)
PROGRAM = sys.argv.pop(1)
STAND_IN = os.environ.get("INLAY_TEST_STAND_IN")
# Open MPI is to use shared memory and the loopback interface only, and to run as root or on one core too.
SETTINGS = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "HWLOC_COMPONENTS": "-gl",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
}


class Ranks(unittest.TestCase):
    def setUp(self) -> None:
        self.cache = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_ranks(self, count: int, *variables: str) -> tuple[float, dict[str, str]]:
        """Returns the integral, and each rank's device."""
        command = [MPIRUN, "-host", f"localhost:{count}", "-n", str(count), "env", *variables, PROGRAM]
        environment = {**os.environ, **SETTINGS, "INLAY_CACHE_DIR": str(self.cache)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        (integral,) = re.findall(r"The integral .* is (\S+)", done.stdout)
        self.assertAlmostEqual(float(integral), math.sqrt(math.pi), delta=0.01)
        return float(integral), dict(re.findall(r"Rank (\d+) .* on (\S+)", done.stdout))

    def cached_files(self) -> dict[Path, int]:
        return {path: path.stat().st_ino for path in self.cache.rglob("*")}

    def test_two_fill_a_cache_from_which_three_get_the_same_result(self) -> None:
        of_two, devices = self.run_ranks(2)
        self.assertEqual(sorted(devices), ["0", "1"])
        files = self.cached_files()
        self.assertTrue(files)
        self.assertAlmostEqual(self.run_ranks(3)[0], of_two, delta=1e-8)
        self.assertEqual(self.cached_files(), files)

    @unittest.skipUnless(STAND_IN, "no CUDA Toolkit")
    def test_each_takes_its_own_gpu(self) -> None:
        driver = Path(str(STAND_IN))
        _, devices = self.run_ranks(
            2, "INLAY_DEVICE=auto", f"LD_PRELOAD={driver.name}", f"LD_LIBRARY_PATH={driver.parent}"
        )
        self.assertEqual(devices, {"0": "cuda:0", "1": "cuda:1"})


if __name__ == "__main__":
    unittest.main()
