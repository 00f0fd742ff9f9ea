"""A user's CMake project in a temporary folder, whose path has a space and an accent."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["INLAY_TEST_BUILD"])
CMAKE = os.environ.get("INLAY_TEST_CMAKE", os.environ["INLAY_TEST_OWN_CMAKE"])
TRANSPILER = f"-DINLAY_TRANSPILER={os.environ['INLAY_TEST_TRANSPILER']}"
CLANG = os.environ["INLAY_TEST_CLANG"]
CAN_PRECOMPILE = "INLAY_TEST_STAND_IN" in os.environ
PACKAGE_HAS_TRANSPILER = os.environ["INLAY_TEST_PACKAGE_HAS_TRANSPILER"] == "1"


class CommandError(Exception):
    pass


class Consumer:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="inlay café ")
        self.root = Path(self._folder.name)
        self.source = self.root / "my source"
        self.binary = self.root / "my build"

    def close(self) -> None:
        self._folder.cleanup()

    def run(self, *command: object) -> str:
        environment = {**os.environ, "INLAY_CACHE_DIR": str(self.root / "cache")}
        words = [str(word) for word in command]
        result = subprocess.run(
            words, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        if result.returncode != 0:
            raise CommandError(f"{' '.join(words)}\n{result.stdout}")
        return result.stdout

    def write(self, name: str, text: str) -> None:
        (self.source / name).parent.mkdir(parents=True, exist_ok=True)
        (self.source / name).write_text(text)

    def edit(self, name: str, old: str, new: str) -> None:
        self.write(name, (self.source / name).read_text().replace(old, new))

    def install_inlay(self) -> Path:
        """Returns the prefix, which is not where it was installed."""
        self.run(CMAKE, "--install", BUILD, "--prefix", self.root / "first prefix")
        return (self.root / "first prefix").rename(self.root / "moved prefix")

    def keep_only(self, *built: str) -> Path:
        """Moves these files out of the build folder, and removes that and the sources. Returns the first."""
        kept = self.root / "kept"
        kept.mkdir()
        for name in built:
            shutil.move(self.binary / name, kept)
        shutil.rmtree(self.source)
        shutil.rmtree(self.binary)
        return kept / Path(built[0]).name

    def configure(self, *options: str) -> None:
        self.run(CMAKE, "-S", self.source, "-B", self.binary, *options)

    def configure_with_package(self, prefix: Path, *options: str) -> None:
        transpiler = [] if PACKAGE_HAS_TRANSPILER else [TRANSPILER]
        self.configure(f"-DCMAKE_PREFIX_PATH={prefix}", *transpiler, *options)

    def build(self, *options: str) -> str:
        return self.run(CMAKE, "--build", self.binary, "--parallel", 2, *options)
