"""What a case prints when g++ builds it as ordinary C++."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from case import TEST_FOLDER, Case
from process import StepError, run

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
_UNTOUCHED = "".join(f"\nout[{i}] = 0" for i in range(32))


def reference_output(
    case: Case, work: Path, compiler: tuple[str, ...] = SANITIZING_CXX, timeout: float = RUN_SECONDS
) -> str:
    """Builds and runs the case, unless `work` already holds the result for the same content."""
    arguments = f"{case.object_type}{{}}, out" if case.object_type else "out"
    main = _MAIN.format(source=case.sources[0], arguments=arguments)
    folder = work / case.name
    folder.mkdir(parents=True, exist_ok=True)
    source, program = folder / "reference.cpp", folder / "reference"
    source.write_text(main)
    build = [*compiler, f"-I{RUNTIME_INCLUDE}", *case.flags, source, *case.sources[1:]]
    key = hashlib.sha256(repr(build).encode())
    for path in _files_read(build):
        key.update(hashlib.sha256(path.read_bytes()).digest())

    cached = folder / f"reference-{key.hexdigest()[:16]}.txt"
    if not cached.exists():
        run("reference build", *build, "-o", program)
        cached.write_text(run("reference run", program, timeout=timeout))
        program.unlink()
    output = cached.read_text()
    (folder / "expected.txt").write_text(output)
    if output == _UNTOUCHED:
        raise StepError("reference", "the case prints nothing and leaves only zeros, so it checks nothing")
    return output


def _files_read(build: Sequence[object]) -> list[Path]:
    """The sources and all their headers, from the rules that the compiler writes for Make."""
    rules = run("reference build", *build, "-M").replace("\\\n", " ")
    words = re.findall(r"(?:\\ |\S)+", rules)
    names = (re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words if not word.endswith(":"))
    return [Path(name) for name in names]
