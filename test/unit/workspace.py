"""A test case with a folder of its own in which to run the transpiler."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HEADER = "#include <inlay/inlay.hpp>\n"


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
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done
