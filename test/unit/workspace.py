"""A test case with a folder of its own in which to run the transpiler."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HEADER = "#include <inlay/inlay.hpp>\n"
RUNTIME_HEADERS = Path(__file__).resolve().parents[2] / "runtime" / "include"


class Workspace(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def inlay(self, *words: str | Path, status: int = 0) -> subprocess.CompletedProcess[str]:
        command = [os.environ["INLAY"], *map(str, words)]
        return self.run_here(*command, status=status)

    def run_here(
        self, *words: str | Path, status: int = 0, **variables: str
    ) -> subprocess.CompletedProcess[str]:
        environment = os.environ | {"INLAY_CACHE_DIR": str(self.folder / "cache")} | variables
        done = subprocess.run(
            words, cwd=self.folder, env=environment, capture_output=True, text=True, check=False
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def build(self, *files: str) -> Path:
        """Links glue and ordinary sources into a program."""
        runtime = Path(os.environ["INLAY_RUNTIME"])
        flags = [
            "-std=c++20",
            "-Wall",
            "-Wextra",
            "-Werror",
            f"-I{RUNTIME_HEADERS}",
            f"-Wl,-rpath,{runtime.parent}",
        ]
        self.run_here(os.environ["INLAY_HOST_CXX"], *flags, *files, runtime, "-o", "program")
        return self.folder / "program"
