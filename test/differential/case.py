"""The format of a case.

A case is one .cpp file, or a folder of sources and headers with a main.cpp. It defines

    INLAY_ENTRY_POINT void probe([const Interface&,] long long* out)  // out has 32 zeroed elements

The object has no state that the kernel reads, so the kernel's only parameter is `out`. A case
must print something or leave a number other than zero, or else a kernel that does nothing would pass.
Comment lines of the file (or of main.cpp) say how to treat it:

    // bind: KEY=TYPE   passed as --bind; the ordinary call gets an object of the first TYPE
    // object: TYPE     the ordinary call gets this object instead
    // config: YAML     one line of an inlay.yaml
    // flags: FLAGS     compiler flags, after -std=c++20
    // flat             --inline=all must leave the kernel as the only function
    // alone            never batched: a batch's namespaces would hide clashes with global names
    // warns            the source earns warnings itself, so CUDA's compilers may repeat them
    // or refused       of a whole program: an error at one of its lines, or an inlay::Error, is right too
    // parallel         the .cu must have a parallel loop
    // options: SPECIALIZE   a whole program that calls inlay::specialize
"""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

TEST_FOLDER = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Case:
    name: str
    sources: tuple[Path, ...]  # the one with `probe` comes first
    binds: tuple[str, ...]
    object_type: str | None
    config: tuple[str, ...]
    flags: tuple[str, ...]
    flat: bool
    alone: bool
    warns: bool
    may_be_refused: bool
    parallel: bool
    specializes: bool

    def headers(self) -> list[Path]:
        return sorted(self.sources[0].parent.glob("*.hpp"))

    def inlay_arguments(self, folder: Path, output: Path) -> list[object]:
        """The command line that transpiles this case. Writes its inlay.yaml into `folder`."""
        options: list[object] = [f"--bind={bind}" for bind in self.binds]
        if self.config:
            config = folder / "inlay.yaml"
            config.write_text("\n".join(self.config) + "\n")
            options += ["--config", config]
        return [*self.sources, *options, "-o", output, "--", *self.flags]


def load_case(path: Path) -> Case:
    main = path / "main.cpp" if path.is_dir() else path
    others = sorted(set(path.glob("*.cpp")) - {main}) if path.is_dir() else []
    text = main.read_text()

    def values(key: str) -> tuple[str, ...]:
        return tuple(re.findall(rf"^// {key}: (.*)$", text, re.MULTILINE))

    objects = [*values("object"), *(bind.partition("=")[2] for bind in values("bind"))]
    lines = text.splitlines()
    specializes = "SPECIALIZE" in values("options")
    return Case(
        name=f"{path.parent.name}/{path.stem}",
        sources=(main, *others),
        binds=values("bind"),
        object_type=objects[0] if objects else None,
        config=values("config"),
        flags=("-std=c++20", *["-DINLAY_SPECIALIZE"] * specializes, *shlex.split(" ".join(values("flags")))),
        flat="// flat" in lines,
        alone="// alone" in lines,
        warns="// warns" in lines,
        may_be_refused="// or refused" in lines,
        parallel="// parallel" in lines,
        specializes=specializes,
    )


def find_cases(paths: Iterable[Path]) -> list[Case]:
    """The cases that `paths` name or hold, at any depth."""
    cases: list[Case] = []
    for path in map(Path.resolve, paths):
        if path.is_dir() and not (path / "main.cpp").exists():
            cases += find_cases(sorted(p for p in path.iterdir() if p.is_dir() or p.suffix == ".cpp"))
        else:
            cases.append(load_case(path))
    return cases
