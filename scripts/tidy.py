#!/usr/bin/env python3
"""Runs clang-tidy on every source of this repository that a configured build folder compiles."""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A precompiled header is the host compiler's own, and Clang would load it in place of the text.
_PRECOMPILED_HEADER = re.compile(
    r' (-Xclang )?-include(-pch)? (-Xclang )?("[^"]*cmake_pch[^"]*"|\S*cmake_pch\S*)'
)
_ONLY_ALONE = "-readability-duplicate-include"


@dataclass(frozen=True)
class Command:
    """What compiles a source. Sources with the same one are checked together."""

    directory: str
    flags: tuple[str, ...]
    folder: Path  # of the source


def read_commands(build: Path) -> dict[Path, Command]:
    """A source that is compiled through its glue gets the glue's."""
    commands: dict[Path, Command] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        compiled = entry["file"]
        origin = Path(compiled + ".source")
        source = Path(origin.read_text() if origin.exists() else compiled).resolve()
        if source.is_relative_to(ROOT) and not source.is_relative_to(build):
            words = shlex.split(_PRECOMPILED_HEADER.sub("", entry["command"]).rpartition(" -o ")[0])
            flags = tuple(word.replace("\\$", "$") for word in words[1:])  # as a shell would
            commands.setdefault(source, Command(entry["directory"], flags, source.parent))
    return commands


def findings(command: Command, source: Path, *options: str) -> str:
    words = [
        "clang-tidy-22",
        "--quiet",
        "--extra-arg=-Wno-deprecated-declarations",  # libstdc++ 12 warns of its own stable_sort
        *options,
        str(source),
        "--",
        *command.flags,
        f"-iquote{command.folder}",
    ]
    result = subprocess.run(
        words, cwd=command.directory, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    return "" if result.returncode == 0 else result.stdout or f"{source}: clang-tidy crashed"


def count_clean(command: Command, sources: list[Path]) -> int:
    """Parsing the headers takes most of the time, so the sources are first tried as one text."""
    together = ""
    if len(sources) > 1:
        with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
            joined.writelines(f'#line 1 "{source}"\n{source.read_text()}' for source in sources)
            joined.flush()
            options = (f"--config-file={ROOT / '.clang-tidy'}", f"--checks={_ONLY_ALONE}")
            together = findings(command, Path(joined.name), *options)
        if not together:
            return len(sources)
    found = [text for source in sources if (text := findings(command, source))]
    print(*found, sep="\n", end="", flush=True)
    if together and not found:
        print(
            f"note: {command.folder} is slow to check, since its sources clash as one text:\n{together}",
            flush=True,
        )
    return len(sources) - len(found)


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
    batches: dict[object, list[Path]] = {}
    for source in sources:
        # Tests reuse their names from file to file.
        is_product = source.relative_to(ROOT).parts[0] in ("transpiler", "runtime")
        batches.setdefault(commands[source] if is_product else source, []).append(source)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        clean = sum(pool.map(lambda batch: count_clean(commands[batch[0]], batch), batches.values()))
    print(f"clang-tidy: {clean} of {len(sources)} sources are clean")
    return 0 if clean == len(sources) else 1


if __name__ == "__main__":
    sys.exit(main())
