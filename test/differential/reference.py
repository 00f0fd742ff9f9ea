"""What a case prints when g++ builds it as ordinary C++."""

import hashlib
from pathlib import Path

from case import TEST_FOLDER, Case
from process import run

RUNTIME_INCLUDE = TEST_FOLDER.parent / "runtime" / "include"
SANITIZING_CXX = (
    "g++",
    "-w",
    "-ffp-contract=off",
    "-fsanitize=address,undefined",
    "-fno-sanitize-recover=all",
    # Makes a lost initialisation show as a wrong number.
    "-ftrivial-auto-var-init=pattern",
)
RUN_SECONDS = 20

_MAIN = """\
#include "{source}"

int main() {{
  long long out[32] = {{}};
  probe({arguments});
  for (int i = 0; i < 32; ++i) __builtin_printf("\\nout[%d] = %lld", i, out[i]);
}}
"""


def reference_output(
    case: Case, work: Path, compiler: tuple[str, ...] = SANITIZING_CXX, timeout: float = RUN_SECONDS
) -> str:
    """Builds and runs the case, unless `work` already holds the result for the same content."""
    arguments = f"{case.object_type}{{}}, out" if case.object_type else "out"
    main = _MAIN.format(source=case.sources[0], arguments=arguments)
    command = [*compiler, f"-I{RUNTIME_INCLUDE}", *case.flags]
    inputs = [*case.sources, *case.headers(), RUNTIME_INCLUDE / "inlay" / "inlay.hpp"]
    key = hashlib.sha256(repr([main, command, [path.read_bytes() for path in inputs]]).encode())

    folder = work / case.name
    cached = folder / f"reference-{key.hexdigest()[:16]}.txt"
    if not cached.exists():
        folder.mkdir(parents=True, exist_ok=True)
        source, program = folder / "reference.cpp", folder / "reference"
        source.write_text(main)
        run("reference build", *command, source, *case.sources[1:], "-o", program)
        cached.write_text(run("reference run", program, timeout=timeout))
        program.unlink()
    return cached.read_text()
