#!/usr/bin/env python3
"""Runs clang-tidy on every source of this repository that a configured build folder compiles."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A precompiled header is the host compiler's own, and Clang would load it in place of the text.
_PRECOMPILED_HEADER = re.compile(
    r' (-Xclang )?-include(-pch)? (-Xclang )?("[^"]*cmake_pch[^"]*"|\S*cmake_pch\S*)'
)


def read_commands(build: Path) -> dict[Path, dict[str, str]]:
    """One command for each source. A source that is compiled through its glue gets the glue's."""
    commands: dict[Path, dict[str, str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        compiled = entry["file"]
        origin = Path(compiled + ".source")
        source = Path(origin.read_text() if origin.exists() else compiled).resolve()
        if source.is_relative_to(ROOT) and not source.is_relative_to(build):
            flags = _PRECOMPILED_HEADER.sub("", entry["command"]).rpartition(" -c ")[0]
            command = f'{flags} -c "{source}"'
            commands.setdefault(source, {**entry, "file": str(source), "command": command})
    return commands


def is_clean(database: str, source: Path) -> bool:
    command = ["clang-tidy-22", "--quiet", "-p", database, str(source)]
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if result.returncode != 0:
        print(result.stdout, flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT], help="only these files or folders")
    arguments = parser.parse_args()

    commands = read_commands(arguments.build.resolve())
    sources = [s for s in commands if any(s.is_relative_to(path.resolve()) for path in arguments.paths)]
    if not sources:
        parser.error("the build compiles no source there")
    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(arguments.jobs) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))
        clean = sum(pool.map(partial(is_clean, database), sources))
    print(f"clang-tidy: {clean} of {len(sources)} sources are clean")
    return 0 if clean == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
